#include "fuzz/feedback/repeat_tracker.h"

#include "triage/signature.h"

namespace shapefuzz {
namespace {

/// A finding with fewer cases is not shallow, and has no trigger to speak of.
constexpr uint64_t kFrequent = 4;
/// Misses that every trigger starts with, so that a few hits prove little.
constexpr double kDoubt = 4;
/// What a repeat costs on top of a case that passes, in such cases.
constexpr double kRepeatCost = 2;

/// The cases that are no repeat, for each unit of time.
double yieldOf(double repeatRate) {
  return (1 - repeatRate) / (1 + kRepeatCost * repeatRate);
}

} // namespace

void RepeatTracker::add(const Traits &traits, const Judgement &judgement) {
  ++cases;
  std::string signature =
      isFinding(judgement.verdict) ? signatureOf(judgement) : "";
  for (auto &[id, trigger] : triggers)
    if (std::ranges::includes(traits, trigger.traits)) {
      ++trigger.tried;
      trigger.hit += id == signature;
    }
  if (signature.empty())
    return;
  Trigger &trigger = triggers.try_emplace(signature, traits).first->second;
  repeats += ++trigger.cases > 1;
  if (!std::ranges::includes(traits, trigger.traits))
    trigger = {sharedBy(traits, trigger.traits), trigger.cases};
}

bool RepeatTracker::shouldAvoid(const Traits &traits, uint64_t dice) const {
  double escapes = 1;
  for (const Trigger &trigger : llvm::make_second_range(triggers))
    if (trigger.cases >= kFrequent &&
        std::ranges::includes(traits, trigger.traits))
      escapes *= 1 - trigger.hit / (trigger.tried + kDoubt);
  // Where all cases repeat alike, there is nowhere better to go.
  double kept = yieldOf(1 - escapes) / yieldOf(repeats / (cases + kDoubt));
  return static_cast<double>(dice) >
         std::max(kept, kLeastKept) * static_cast<double>(UINT64_MAX);
}

void RepeatTracker::learnHint(const std::string &hint,
                              const Judgement &judgement) {
  if (hint.empty())
    return;
  std::string signature = signatureOf(judgement);
  Hint &learnt = hints.try_emplace(hint, judgement, signature).first->second;
  ++learnt.confirmed;
  learnt.isAmbiguous |=
      signature != learnt.signature || !isFinding(judgement.verdict);
}

const Judgement *RepeatTracker::recognise(const Traits &traits,
                                          const std::string &hint) {
  auto found = hints.find(hint);
  if (found == hints.end())
    return nullptr;
  Hint &learnt = found->second;
  bool isTrusted =
      !learnt.isAmbiguous && learnt.confirmed >= kConfirmations &&
      std::ranges::includes(traits, triggers[learnt.signature].traits);
  return isTrusted && ++learnt.seen % kAuditInterval != 0 ? &learnt.judgement
                                                          : nullptr;
}

} // namespace shapefuzz
