#pragma once

#include "process/tool_run.h"

#include <map>
#include <set>

namespace shapefuzz {

/// A program that takes mlir-opt's flags, and its text on standard input.
class OptTool {
public:
  using Flags = llvm::ArrayRef<std::string>;

  /// For a run without passes.
  static constexpr std::chrono::seconds kProbeLimit{60};

  /// Each run has `flags`.
  OptTool(std::string path, std::vector<std::string> flags)
      : path(std::move(path)), flags(std::move(flags)) {}

  llvm::Expected<ToolRun> run(Flags more, llvm::StringRef text,
                              std::chrono::seconds limit);
  /// Runs no pass. Fails with a plain error if the tool does not take `text`.
  llvm::Expected<std::string> reprint(llvm::StringRef text, Flags more = {});

  /// The output for each text, from one process. It is blank where the tool
  /// fails, and there are none if it dies.
  std::vector<std::string> runEach(Flags more,
                                   llvm::ArrayRef<std::string> texts,
                                   std::chrono::seconds limit);
  /// From now on, no run is made twice.
  void startRemembering() { remembers = true; }

  /// Those of the ops in a text that it has printed, and does not know.
  std::set<std::string> unknownOpsIn(llvm::StringRef printed);
  /// Whether it has registered the op.
  bool knowsOp(const std::string &name);

  const std::string path;
  const std::vector<std::string> flags;

private:
  bool remembers = false;
  std::map<uint64_t, ToolRun> memory;
  std::map<std::string, bool> knownOps;
};

/// The text of the first error that a tool has printed.
std::string firstError(const ToolRun &run);

} // namespace shapefuzz
