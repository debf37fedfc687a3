#pragma once

#include "check/step_trial.h"

namespace shapefuzz {

/// The body of the transform schedule that `step` runs in `program`, or null.
mlir::Block *findEntrySequence(mlir::ModuleOp program, const Step &step);

struct GuiltyScheduleStep {
  ScheduleStep step;
  /// The program, with its schedule cut off after that step.
  Ir program;
  /// What is wrong after that step. Later steps may hide it, or turn it into
  /// another verdict.
  Judgement finding;
};

/// When `step` runs a transform schedule in `before`, which may be null: the
/// last op of the shortest prefix of the schedule that fails. The whole gave
/// `verdict`.
std::optional<GuiltyScheduleStep>
blameScheduleStep(const Workbench &bench, const Step &step,
                  mlir::ModuleOp before, Verdict verdict, Oracle oracle);

/// What the steps before the guilty one make of the program, or null if they
/// decline. They run in this process.
Program programGivenTo(const GuiltyScheduleStep &guilty, const Workbench &bench,
                       const Step &step);

} // namespace shapefuzz
