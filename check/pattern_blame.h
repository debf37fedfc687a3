#pragma once

#include "check/step_trial.h"

namespace shapefuzz {

struct GuiltyRewrite {
  std::optional<std::string> pattern;
  bool folder = false;
  /// What findDispute says about that rewrite alone.
  std::optional<std::string> dispute;
};

/// Expands a job of Workbench::jobFor, in a child process, and looks for the
/// rewrite that turned a right program into one with `verdict`.
///
/// A crash is blamed on the pattern since which the program had not verified,
/// or else on the one that was `running`. It counts only if the step does not
/// crash without it, since memory that one pattern corrupted may give way in
/// any other.
GuiltyRewrite blameRewrite(const Workbench &bench, const CompileJob &job,
                           Verdict verdict, Oracle oracle,
                           const std::optional<std::string> &running);

} // namespace shapefuzz
