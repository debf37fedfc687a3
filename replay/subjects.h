#pragma once

#include "replay/replayer.h"

#include <filesystem>

namespace shapefuzz {

/// A regression case or a finding.
struct ReplaySubject {
  std::string path;
  RegressionCase regression;
  /// A fix may reach the reduced case and miss the one that it came from.
  std::optional<RegressionCase> unreduced;
  /// A finding that is no known bug, whose failure nobody has accepted.
  bool isOpen = false;
};

/// Appends what `path` is: a regression case, a finding, a campaign, or a tree
/// of those.
llvm::Error addSubjects(const std::filesystem::path &path,
                        std::vector<ReplaySubject> &subjects);

/// A finding is fixed only if its unreduced case has stopped failing too.
llvm::Expected<std::vector<Replay>> replaySubject(const ReplaySubject &subject,
                                                  Replayer &replayer);

} // namespace shapefuzz
