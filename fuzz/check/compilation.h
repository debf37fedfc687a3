#pragma once

#include "fuzz/check/workbench.h"
#include "fuzz/feedback/pattern_log.h"
#include "reports/statistics.h"

namespace shapefuzz {

/// The program after a step that changed it.
struct Snapshot {
  /// Counts in the schedule.
  size_t step = 0;
  Program program;
};

/// What became of a step that was reached.
enum class StepEnd {
  Succeeded,
  Declined,
  /// The program has no op that the step is nested in.
  NoAnchor,
  Failed,
};

/// Counts the steps that ran and that declined.
void countSteps(const Schedule &schedule, llvm::ArrayRef<StepEnd> ends,
                PassTable &passes);

/// The judgement that nothing was tested, if no step got to work.
std::optional<Judgement> findNothingRan(const Schedule &schedule,
                                        llvm::ArrayRef<StepEnd> ends);

/// Whether two forms of a program differ in the function of that name, in a
/// symbol that it needs, or in a global.
bool changesFunction(mlir::ModuleOp before, mlir::ModuleOp after,
                     llvm::StringRef function);

/// A schedule, run for as long as it could be.
struct Compilation {
  /// A step that ended it early.
  struct Failure {
    size_t step = 0;
    /// It has `after` when an isolated step made invalid IR that can be
    /// printed.
    Judgement judgement;
  };

  mlir::ModuleOp original;
  std::vector<Snapshot> snapshots;
  std::optional<Failure> failure;
  /// "pass: reason", for each transform that declined and was undone.
  std::vector<std::string> declined;
  std::vector<StepEnd> ends;

  /// What snapshot `index` was made from. The number of snapshots gives the
  /// last form.
  mlir::ModuleOp before(size_t index) const {
    return index == 0 ? original : *snapshots[index - 1].program;
  }
  mlir::ModuleOp last() const { return before(snapshots.size()); }
};

/// Runs each step on a copy of `original`, and verifies after each. Step
/// `isolatedStep` is first tried in a child, and only run here if it did no
/// harm. With `fired`, each step runs under a PatternLog, and one that it stops
/// is a `hang`.
Compilation compile(const Workbench &bench, mlir::ModuleOp original,
                    const Schedule &schedule,
                    std::optional<size_t> isolatedStep,
                    FiredPatterns *fired = nullptr);

} // namespace shapefuzz
