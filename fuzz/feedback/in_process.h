#pragma once

#include "fuzz/workers/case_runner.h"
#include "generator/recipe.h"
#include "reports/known_bugs.h"

namespace shapefuzz {

/// Checks cases in the calling process, as a libFuzzer target must, so that an
/// instrumented MLIR's counters and sanitizers are seen. Only a failure goes to
/// other processes, which confirm it, blame it and look it up.
class InProcessChecker {
public:
  /// The target must be one of the linked MLIR. Make it while the process has
  /// only one thread.
  InProcessChecker(CaseRunner &runner, const KnownBugs &knownBugs);
  ~InProcessChecker();

  struct Result {
    /// Empty for a failure, whose mutants would mostly repeat it.
    Features features;
    /// A confirmed finding that is no known bug.
    std::optional<Report> finding;
  };

  /// Survives a crash of the compiler, as far as a process can.
  llvm::Expected<Result> check(llvm::StringRef bytes);
  /// Lets a crash take the process, with the compiler's own stack.
  Outcome checkUnguarded(llvm::StringRef bytes);

  /// See Breeder::Tracer.
  std::optional<Recipe> trace(llvm::StringRef bytes);

private:
  struct Tools;
  llvm::Expected<Tools &> tools();

  CaseRunner &runner;
  ChildProcess referee;
  std::unique_ptr<Tools> current;
};

} // namespace shapefuzz
