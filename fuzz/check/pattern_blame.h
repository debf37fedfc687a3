#pragma once

#include "fuzz/check/step_trial.h"
#include "mlir/IR/Action.h"

namespace shapefuzz {

/// The name of the pattern that `action` applies, if it applies one.
std::optional<std::string> patternOf(const mlir::tracing::Action &action);

/// Runs `step` on `before` again, in a child process, keeps the program after
/// each rewrite, and looks for the rewrite that turned a right program into one
/// with `verdict`. Sets `pattern` or `folder` of `blame` if there is one.
void blamePattern(const Workbench &bench, const Step &step,
                  mlir::ModuleOp before, Verdict verdict, Oracle oracle,
                  Blame &blame);

} // namespace shapefuzz
