#include "targets/opt/opt_tool.h"

#include "targets/opt_flag.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {

using llvm::StringRef;
using std::chrono::seconds;

static uint64_t keyOf(OptTool::Flags flags, StringRef text) {
  return llvm::xxh3_64bits(llvm::join(flags, "\n") + '\0' + text.str());
}

std::string firstError(const ToolRun &run) {
  for (StringRef line : llvm::split(run.errors, '\n'))
    if (line.contains("error: "))
      return line.split("error: ").second.str();
  return StringRef(run.errors).split('\n').first.str();
}

llvm::Expected<ToolRun> OptTool::run(Flags more, StringRef text,
                                     seconds limit) {
  uint64_t key = remembers ? keyOf(more, text) : 0;
  if (auto known = memory.find(key); known != memory.end())
    return known->second;
  llvm::SmallVector<StringRef> command = {path, "--mlir-disable-threading",
                                          kAllowUnregistered};
  llvm::append_range(command, flags);
  llvm::append_range(command, more);
  llvm::Expected<ToolRun> result = runCompiler(command, text, limit);
  if (result && remembers)
    memory[key] = *result;
  return result;
}

llvm::Expected<std::string> OptTool::reprint(StringRef text, Flags more) {
  llvm::Expected<ToolRun> echo = run(more, text, kProbeLimit);
  if (!echo)
    return echo.takeError();
  if (echo->status != 0)
    return llvm::createStringError(StringRef(echo->errors).split('\n').first);
  return echo->output;
}

std::vector<std::string>
OptTool::runEach(Flags more, llvm::ArrayRef<std::string> texts, seconds limit) {
  constexpr llvm::StringLiteral kMarker = "// -----\n";
  std::vector<std::string> words = more.vec();
  if (texts.size() > 1)
    words.emplace_back("--split-input-file");
  std::optional<ToolRun> all =
      texts.empty()
          ? std::nullopt
          : llvm::expectedToOptional(
                run(words, llvm::join(texts, ("\n" + kMarker).str()), limit));
  if (!all)
    return {};
  std::vector<std::string> outputs;
  for (StringRef part : llvm::split(all->output, kMarker))
    outputs.push_back(part.trim().empty() ? "" : part.str());
  if (outputs.size() != texts.size())
    return {};
  for (auto [text, output] : llvm::zip(texts, outputs))
    if (remembers && texts.size() > 1 && !output.empty())
      memory[keyOf(more, text)] = {0, output, ""};
  return outputs;
}

bool OptTool::knowsOp(const std::string &name) {
  auto [entry, isNew] = knownOps.try_emplace(name, true);
  // A dialect may take unknown ops, but none that it knows has seven regions.
  if (isNew)
    entry->second = !llvm::expectedToOptional(
        reprint("\"" + name + "\"() ({}, {}, {}, {}, {}, {}, {}) : () -> ()"));
  return entry->second;
}

std::set<std::string> OptTool::unknownOpsIn(StringRef printed) {
  std::set<std::string> names;
  for (StringRef line : llvm::split(printed, '\n')) {
    auto [results, rest] = line.trim().split('"');
    auto [name, operands] = rest.split('"');
    if ((results.empty() ||
         (results.starts_with('%') && results.ends_with("= ") &&
          results.count('=') == 1)) &&
        operands.starts_with('(') && !knowsOp(name.str()))
      names.insert(name.str());
  }
  return names;
}

} // namespace shapefuzz
