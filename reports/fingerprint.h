#pragma once

#include "reports/signature.h"
#include "reports/traits.h"

namespace shapefuzz {

/// All that tells one bug from another. It is sharpest for a reduced case.
struct Fingerprint {
  Symptom symptom;
  bool disputed = false;
  /// See formOf and effectOf.
  Traits form;
  Traits effect;

  bool operator==(const Fingerprint &) const = default;
};

Fingerprint fingerprintOf(const Report &report);

/// Whether two cases, of which at least one is reduced, show the same bug. The
/// more their symptoms agree, the less their forms must; no symptom is enough
/// alone.
bool isSameBug(const Fingerprint &one, const Fingerprint &other);

/// Whether a case that is not reduced has the symptom of a reduced one and all
/// of its form, so that it may well be the same bug.
bool explains(const Fingerprint &reduced, const Fingerprint &whole);

} // namespace shapefuzz
