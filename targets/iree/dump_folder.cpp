#include "targets/iree/dump_folder.h"

#include "core/files.h"
#include "targets/iree/temporary_folder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace shapefuzz::iree {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

/// Sorts as the dumps were made. A file's name starts with the number of dumps
/// so far of each op around its own, outermost first, and then of that op. One
/// function goes through a run of passes before the next one starts.
static std::vector<size_t> timeOf(StringRef path, StringRef dump) {
  auto [banner, ir] = dump.split('\n');
  std::string symbol =
      "sym_name = \"" + banner.split(": @").second.split(')').first.str() + '"';
  std::vector<size_t> time;
  StringRef name = llvm::sys::path::filename(path);
  for (size_t count = 0; !name.consumeInteger(10, count);
       name.consume_front("_"))
    llvm::append_values(time, 0, count);
  if (StringRef op = banner.rsplit(" ('").second.split('\'').first;
      !time.empty() && op.ends_with(".func"))
    time.end()[-2] = ir.rsplit(symbol).first.count(("\"" + op + "\"(").str());
  return time;
}

static llvm::Expected<std::string> readDumps(StringRef folder) {
  std::multimap<std::vector<size_t>, std::string> dumps;
  std::error_code code;
  for (fs::recursive_directory_iterator entry(folder, code), end;
       entry != end && !code; entry.increment(code)) {
    if (entry->type() == fs::file_type::directory_file)
      continue;
    llvm::Expected<std::string> dump = readFile(entry->path());
    if (!dump)
      return dump;
    dumps.emplace(timeOf(entry->path(), *dump), *dump);
  }
  if (code)
    return llvm::createFileError(folder, code);
  return llvm::join(llvm::make_second_range(dumps), "");
}

InvocationResult invokeWithManyDumps(const CompilerLibrary &library,
                                     Invocation invocation) {
  InvocationResult result;
  if (llvm::Error error = withTemporaryFolder([&](StringRef folder) {
        invocation.flags.push_back(
            ("--mlir-print-ir-tree-dir=" + folder).str());
        result = library.invoke(invocation);
        return readDumps(folder).moveInto(result.log);
      }))
    return {.failure = {{Verdict::ToolError, toString(std::move(error))}}};
  return result;
}

} // namespace shapefuzz::iree
