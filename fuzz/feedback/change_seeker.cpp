#include "fuzz/feedback/change_seeker.h"

#include <numeric>

namespace shapefuzz {
namespace {

/// A change needs a pass, an op, and at times one thing more.
constexpr size_t kTraitsThatCount = 3;
/// Misses that every trait starts with, so that one hit proves little.
constexpr double kDoubt = 4;
constexpr size_t kRecent = 200;
constexpr size_t kBestOneIn = 20;

} // namespace

void ChangeSeeker::add(const Traits &traits, bool differs) {
  hasSeen |= differs;
  for (const std::string &trait : traits) {
    Tally &tally = tallies[trait];
    ++tally.tried;
    tally.differed += differs;
  }
}

double ChangeSeeker::promiseOf(const Traits &traits) const {
  std::vector<double> rates(kTraitsThatCount);
  for (const std::string &trait : traits)
    if (auto found = tallies.find(trait); found != tallies.end())
      rates.push_back(found->second.differed / (found->second.tried + kDoubt));
  std::ranges::sort(rates, std::greater());
  return std::reduce(rates.begin(), rates.begin() + kTraitsThatCount, 1.0,
                     std::multiplies());
}

bool ChangeSeeker::isPromising(const Traits &traits) {
  double promise = promiseOf(traits);
  recent.push_back(promise);
  if (recent.size() > kRecent)
    recent.pop_front();
  size_t better =
      llvm::count_if(recent, [&](double other) { return other > promise; });
  return promise > 0 && better * kBestOneIn <= recent.size();
}

} // namespace shapefuzz
