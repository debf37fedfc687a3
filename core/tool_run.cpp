#include "core/tool_run.h"

#include "core/crash.h"
#include "core/memory_file.h"
#include "core/verdict.h"
#include "llvm/Support/Program.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

/// The line of a failed assertion or a fatal error, with a separator before it.
std::string lastWords(StringRef errors) {
  for (StringRef line : llvm::split(errors, '\n'))
    if (line.contains("Assertion") || line.contains("LLVM ERROR") ||
        line.contains("UNREACHABLE"))
      return ": " + line.str();
  return "";
}

} // namespace

llvm::Expected<ToolRun> runTool(llvm::ArrayRef<StringRef> command,
                                StringRef input, std::chrono::seconds limit) {
  // Symbolizing a stack trace takes long enough to pass for a hang.
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*replace=*/0);
  MemoryFile in(input);
  MemoryFile out;
  MemoryFile err;
  std::string cause;
  bool notStarted = false;
  auto start = std::chrono::steady_clock::now();
  int status = llvm::sys::ExecuteAndWait(command.front(), command, std::nullopt,
                                         {in.path(), out.path(), err.path()},
                                         limit.count(), /*MemoryLimit=*/0,
                                         &cause, &notStarted);
  if (notStarted || status == -1)
    return llvm::createStringError("cannot run '" + command.front() +
                                   "': " + cause);
  if (status >= 0)
    return ToolRun{status, out.read(), err.read()};
  if (std::chrono::steady_clock::now() - start >= limit)
    return makeError(Verdict::Hang,
                     "no end after " + llvm::Twine(limit.count()) + " s");
  std::string errors = err.read();
  return llvm::make_error<CrashError>(
      StringRef(cause).split(" (core").first.str() + lastWords(errors),
      framesOfLlvmDump(errors));
}

} // namespace shapefuzz
