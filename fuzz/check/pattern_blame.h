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
/// that turned a right program into one with `verdict`.
GuiltyRewrite blameRewrite(const Workbench &bench, const Step &step,
                           mlir::ModuleOp before, Verdict verdict,
                           Oracle oracle);

/// The pattern behind a crash of `step`: the one since which the program had
/// not verified, or else the one that was `running`. It counts only if the step
/// does not crash without it, since memory that one pattern corrupted may give
/// way in any other.
std::optional<std::string>
blameCrash(const Workbench &bench, const Step &step, mlir::ModuleOp before,
           const std::optional<std::string> &running);

} // namespace shapefuzz
