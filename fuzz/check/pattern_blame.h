#pragma once

#include "fuzz/check/step_trial.h"

namespace shapefuzz {

/// Runs `step` on `before` again, in a child process, and looks for the rewrite
/// that brought in a finding with `verdict`. The result has `pattern` or
/// `folder` if there is one:
/// - for a wrong or invalid program, a rewrite that had a right one before it;
/// - for a crash, the pattern since which the program had not verified.
Blame blameRewrite(const Workbench &bench, const Step &step,
                   mlir::ModuleOp before, Verdict verdict, Oracle oracle);

} // namespace shapefuzz
