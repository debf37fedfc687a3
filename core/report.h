#pragma once

#include "core/case.h"
#include "core/judgement.h"

namespace shapefuzz {

/// The version of this program, such as "0.2.0".
extern const char *const kShapefuzzVersion;

/// The compiler and device that judged a case.
struct Setup {
  std::string target;
  std::string compiler;
  /// Both are absent for a target that runs no kernels.
  std::optional<std::string> chip;
  std::optional<std::string> device;
  /// The command-line words that choose all of this again.
  std::vector<std::string> flags;
  std::string shapefuzz = kShapefuzzVersion;
  /// See TargetKind::blameRevision.
  uint64_t blameRevision = 1;
};

struct Report {
  Case tested;
  Judgement judgement;
  Setup setup;
};

} // namespace shapefuzz
