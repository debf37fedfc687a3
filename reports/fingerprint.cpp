#include "reports/fingerprint.h"

namespace shapefuzz {
namespace {

/// A reducer cannot remove all that is chance, so two forms are alike when they
/// share half of all their traits.
bool areAlike(const Traits &one, const Traits &other) {
  size_t shared = sharedBy(one, other).size();
  return 2 * shared >= one.size() + other.size() - shared;
}

bool overlap(const Traits &one, const Traits &other) {
  return one == other || !sharedBy(one, other).empty();
}

} // namespace

Fingerprint fingerprintOf(const Report &report) {
  const Judgement &judgement = report.judgement;
  return {symptomOf(judgement), judgement.dispute.has_value(), formOf(report),
          effectOf(judgement)};
}

bool isSameBug(const Fingerprint &one, const Fingerprint &other) {
  const Symptom &first = one.symptom;
  const Symptom &second = other.symptom;
  if (one.disputed != other.disputed)
    return false;
  bool sameCulprit = first.culprit == second.culprit;
  bool sameWords = first.kind == second.kind && first.frames == second.frames &&
                   first.words == second.words;
  if (sameWords &&
      (first.needsNoCulprit() || (sameCulprit && !first.words.empty())))
    return overlap(one.form, other.form);
  // Several passes and schedule ops call the same transform.
  if (!sameCulprit)
    return sameWords && one.form == other.form && !one.effect.empty() &&
           one.effect == other.effect;
  const std::string dynamic = "dynamic shape";
  // What only shows with a dynamic shape, and in another way, has another
  // cause.
  if (!sameWords && one.form.contains(dynamic) != other.form.contains(dynamic))
    return false;
  // A broken pattern miscompiles, leaves invalid IR or crashes, as the shapes
  // fall. A whole pass has room for many crashes and refusals.
  if (first.namesPattern())
    return areAlike(one.form, other.form);
  return !first.needsNoCulprit() && !second.needsNoCulprit() &&
         first.kind == second.kind && areAlike(one.form, other.form);
}

bool explains(const Fingerprint &reduced, const Fingerprint &whole) {
  return reduced.symptom == whole.symptom &&
         reduced.disputed == whole.disputed &&
         std::ranges::includes(whole.form, reduced.form);
}

} // namespace shapefuzz
