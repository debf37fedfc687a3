#pragma once

#include "check/checker.h"

namespace shapefuzz {

/// Decides which cases may be kept for mutation. A mutant takes after its
/// parent: that of a finding mostly repeats it, and that of a slow case is
/// slow.
class ParentFilter {
public:
  /// Give it every case that was checked. It admits those that passed and cost
  /// no more than twice the mean so far.
  bool admits(const Outcome &outcome) {
    totalCost += outcome.cost;
    return outcome.cost <= 2 * totalCost / ++cases &&
           outcome.judgement.verdict == Verdict::Pass;
  }

private:
  uint64_t totalCost = 0;
  uint64_t cases = 0;
};

} // namespace shapefuzz
