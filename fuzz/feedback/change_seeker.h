#pragma once

#include "triage/traits.h"

#include <deque>
#include <map>

namespace shapefuzz {

/// Learns which passes and ops make a compiler's output differ from its
/// baseline's, so that cases which have them get most of the time.
class ChangeSeeker {
public:
  /// Notes a case that both compilers were given.
  void add(const Traits &traits, bool differs);

  bool hasSeenChange() const { return hasSeen; }

  /// Whether the case is among the twentieth of the recent ones that are most
  /// like those that differed.
  bool isPromising(const Traits &traits);

private:
  struct Tally {
    uint64_t tried = 0;
    uint64_t differed = 0;
  };

  double promiseOf(const Traits &traits) const;

  std::map<std::string, Tally> tallies;
  std::deque<double> recent;
  bool hasSeen = false;
};

} // namespace shapefuzz
