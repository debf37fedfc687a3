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
constexpr Seconds kShortestTurn{0.2};

} // namespace

void ReductionBudget::earn(Seconds fuzzing) {
  ++cases;
  fuzzed += fuzzing;
  credit += fuzzing * kShare / (1 - kShare);
}

std::optional<Seconds> ReductionBudget::grant(unsigned attempts, size_t waiting,
                                              Horizon horizon) {
  Seconds usable = std::min(credit, horizon.left);
  if (usable < kShortestTurn)
    return std::nullopt;
  // A reduction that resumes tries again what failed before, so turns double.
  Seconds wanted =
      std::exp2(attempts) *
      std::max<Seconds>(kCasesInTurn * fuzzed / cases, kUsefulTurn);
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
