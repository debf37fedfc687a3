#pragma once

#include "check/case_runner.h"
#include "reports/finding.h"

namespace shapefuzz {

/// Tries the stored findings of a campaign on its present compiler, in a
/// process of its own, to tell which are fixed and which have come back.
class FixCheck {
public:
  struct Answer {
    std::string id;
    bool isFixed = false;
  };

  /// Those that were fixed go first, and the others in an order that `seed`
  /// chooses, as there may not be time for all.
  FixCheck(CaseRunner &runner, std::vector<const Finding *> findings,
           uint64_t seed);

  int descriptor() const { return child.channel().descriptor(); }
  /// Waits for the next finding that has a conclusion; nothing after the last.
  std::optional<Answer> next() const;

private:
  ChildProcess child;
};

} // namespace shapefuzz
