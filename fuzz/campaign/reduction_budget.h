#pragma once

#include <chrono>
#include <optional>

namespace shapefuzz {

using Seconds = std::chrono::duration<double>;

/// How near a campaign is to its end.
struct Horizon {
  Seconds left = Seconds::max();
  /// False once the last of its cases has begun.
  bool hasCasesLeft = true;
};

/// Deals out time to reductions. They get a fifth of all the time that workers
/// spend. Those of new findings may borrow, and the others then wait.
class ReductionBudget {
public:
  /// A worker spent this long on a case.
  void earn(Seconds fuzzing);

  /// Sets time aside for one of `waiting` reductions, which was cut short
  /// `attempts` times before. Gives nothing when it is better to save up for a
  /// longer turn; near the end, the savings are shared out. Of those that
  /// wait, `newOnes` are new findings.
  std::optional<Seconds> grant(unsigned attempts, size_t waiting,
                               Horizon horizon, size_t newOnes = 1);

  /// The same for a new finding. It need not wait for its first few turns.
  std::optional<Seconds> grantAtOnce(unsigned attempts, Horizon horizon,
                                     Seconds least = {});

  /// Whether new findings have borrowed so much that the search comes first.
  bool isOverdrawn() const;

  /// A new finding took this long to reduce. No case starts when the time that
  /// is left would not do for those that wait, and for one more.
  void noteFinished(Seconds used);

  /// Takes back what a reduction did not use.
  void refund(Seconds unused) { credit += unused; }

private:
  Seconds turnAfter(unsigned attempts) const;

  Seconds credit{0};
  Seconds fuzzed{0};
  size_t cases = 0;
  Seconds finishing{0};
  size_t finished = 0;
};

} // namespace shapefuzz
