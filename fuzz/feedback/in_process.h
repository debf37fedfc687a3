#pragma once

#include "check/case_runner.h"
#include "generator/recipe.h"
#include "reports/known_bugs.h"

namespace shapefuzz {

/// Checks cases in the calling process, as a libFuzzer target must, so that an
/// instrumented MLIR's counters and sanitizers are seen. A referee in another
/// process confirms a failure, blames it and looks it up.
///
/// A known bug may crash, hang or corrupt the heap, and the process must
/// outlive it. So with known bugs the referee sees each case first.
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

  llvm::Expected<Result> check(llvm::StringRef bytes);
  /// Without the referee, so a crash takes the process, with the compiler's
  /// own stack.
  Outcome checkHere(llvm::StringRef bytes, bool prove);

  /// See Breeder::Tracer.
  std::optional<Recipe> trace(llvm::StringRef bytes);

private:
  struct Tools;
  llvm::Expected<Tools &> tools();

  CaseRunner &runner;
  bool hasKnownBugs;
  ChildProcess referee;
  std::unique_ptr<Tools> current;
};

} // namespace shapefuzz
