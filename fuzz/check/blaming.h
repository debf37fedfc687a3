#pragma once

#include "fuzz/check/step_trial.h"

namespace shapefuzz {

/// Step `index` of `schedule` turned `before` into `after`, which is null if it
/// gave no valid program, and `finding` says what is wrong with that. Adds the
/// blame, as far down as it can be demonstrated, and the evidence. Within
/// a transform schedule, `finding` becomes that of the first op that fails.
void blameStep(const Workbench &bench, const Schedule &schedule, size_t index,
               mlir::ModuleOp before, mlir::ModuleOp after, Oracle oracle,
               Judgement &finding);

/// The same for the steps from `first` to `last`, when the oracles cannot tell
/// which of them it was.
void blameStretch(const Workbench &bench, const Schedule &schedule,
                  size_t first, size_t last, mlir::ModuleOp before,
                  mlir::ModuleOp after, Judgement &finding);

} // namespace shapefuzz
