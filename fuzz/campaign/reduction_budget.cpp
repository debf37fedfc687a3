#include "fuzz/campaign/reduction_budget.h"

namespace shapefuzz {
namespace {

constexpr double kShare = 1.0 / 5;
/// A first turn lasts as long as this many cases, which makes it fit the
/// compiler's speed.
constexpr double kCasesInTurn = 100;
/// A reduction's start takes a while with any compiler, so savings are not cut
/// into turns shorter than this.
constexpr Seconds kUsefulTurn{4};
/// One stubborn finding of a slow compiler must not stop the search for long.
constexpr Seconds kLongestFirstTurn{45};
constexpr Seconds kShortestTurn{0.2};
/// A new finding skips this many doublings, and may borrow for as many turns.
constexpr unsigned kHeadStart = 2;
constexpr Seconds kMostDebt{60};

} // namespace

void ReductionBudget::earn(Seconds fuzzing) {
  ++cases;
  fuzzed += fuzzing;
  credit += fuzzing * kShare / (1 - kShare);
}

/// A reduction that resumes tries again what failed before, so turns double.
Seconds ReductionBudget::turnAfter(unsigned attempts) const {
  return std::exp2(attempts) *
         std::clamp<Seconds>(kCasesInTurn * fuzzed / std::max<size_t>(cases, 1),
                             kUsefulTurn, kLongestFirstTurn);
}

std::optional<Seconds> ReductionBudget::grantAtOnce(unsigned attempts,
                                                    Horizon horizon,
                                                    Seconds least) {
  if (attempts >= kHeadStart || horizon.left < kShortestTurn)
    return std::nullopt;
  Seconds turn =
      std::min(std::max(turnAfter(attempts + kHeadStart), least), horizon.left);
  credit -= turn;
  return turn;
}

bool ReductionBudget::isOverdrawn() const { return credit < -kMostDebt; }

void ReductionBudget::noteFinished(Seconds used) {
  finishing += used;
  ++finished;
}

std::optional<Seconds> ReductionBudget::grant(unsigned attempts, size_t waiting,
                                              Horizon horizon, size_t newOnes) {
  // A finding of a case that began now could not be reduced any more.
  if (finished > 0 &&
      horizon.left <
          std::min((std::max<size_t>(newOnes, 1) + 1) * finishing / finished,
                   kShare * fuzzed))
    credit = std::max(credit, horizon.left);
  Seconds usable = std::min(credit, horizon.left);
  if (usable < kShortestTurn)
    return std::nullopt;
  Seconds wanted = turnAfter(attempts);
  bool isClosing = !horizon.hasCasesLeft || horizon.left <= credit;
  if (!isClosing && credit < wanted)
    return std::nullopt;
  Seconds least = std::max(isClosing ? wanted / 4 : wanted, kUsefulTurn);
  Seconds turn = std::min(
      usable, std::clamp<Seconds>(credit / waiting, least, 16 * least));
  credit -= turn;
  return turn;
}

} // namespace shapefuzz
