#pragma once

#include "fuzz/check/step_trial.h"

namespace shapefuzz {

struct GuiltyRewrite {
  /// It has `pattern` or `folder` if one of them was found.
  Blame author;
  /// What findDispute says about that rewrite alone.
  std::optional<std::string> dispute;
};

/// Runs `step` on `before` again, in a child process, and looks for the rewrite
/// that brought in a finding with `verdict`.  That is:
/// - for a wrong or invalid program, a rewrite that had a right one before it;
/// - for a crash, the pattern since which the program had not verified.
GuiltyRewrite blameRewrite(const Workbench &bench, const Step &step,
                           mlir::ModuleOp before, Verdict verdict,
                           Oracle oracle);

} // namespace shapefuzz
