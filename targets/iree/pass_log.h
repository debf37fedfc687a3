#pragma once

// Reads what the `--mlir-print-ir-*` flags print.

#include "core/target.h"

namespace shapefuzz::iree {

/// One dump. Its texts lie in the log.
struct LogEntry {
  enum class Kind { Before, After, Failed };
  Kind kind = Kind::Before;
  llvm::StringRef pass;
  /// Only newer releases print them.
  llvm::StringRef options;
  /// The op that the pass runs on, under `--mlir-print-ir-module-scope`.
  llvm::StringRef op;
  llvm::StringRef ir;
};

std::vector<LogEntry> splitLog(llvm::StringRef log);

/// The pass of `entry` as iree-opt runs it, outside any executable.
Step stepOf(const LogEntry &entry);
/// The same within one.
Step stepInExecutable(const LogEntry &entry);

struct RunningPass {
  Step step;
  Stage stage = Stage::Transform;
  /// How often a pass of this name had started before.
  unsigned earlierRuns = 0;
};

/// From a log with an entry before and after each pass: the first pass that
/// failed, or else the innermost one that did not end. IREE goes on to other
/// executables after a failure, so one that `died` takes the latter.
std::optional<RunningPass> findUnfinishedPass(llvm::ArrayRef<LogEntry> log,
                                              bool died = false);

/// The first code generation pipeline that the text names, if any.
llvm::StringRef pipelineIn(llvm::StringRef text);

/// The dispatches in dumps of executables that are configured.
std::vector<Dispatch> findDispatches(llvm::StringRef log);

/// The traits that are no matrix instruction.
inline constexpr const char *kImplicitGemm = "implicit GEMM";
inline constexpr const char *kSubgroupReduction = "subgroup reduction";

/// The numbers after `key`, as in "key = [64, 1, 1]" or "key = 64".
Shape numbersAfter(llvm::StringRef text, llvm::StringRef key);

} // namespace shapefuzz::iree
