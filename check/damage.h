#pragma once

#include "core/verdict.h"

// What a pass does with freed or overwritten memory depends on where things
// lie, so one case may crash it, leave invalid IR or get through by turns.

namespace shapefuzz {

inline bool mayBeDamage(Verdict verdict) {
  return verdict == Verdict::Crash || verdict == Verdict::InvalidIr;
}

/// How often a case is tried before such a failure counts as gone.
inline constexpr unsigned kTriesForDamage = 12;

} // namespace shapefuzz
