#pragma once

#include "reports/judgement.h"

namespace shapefuzz {

/// Twelve hex digits, the same for judgements that show the same failure: the
/// same kind of verdict, the same blame and, where the blame is coarse, the
/// same message but for its numbers and types.
std::string signatureOf(const Judgement &judgement);

} // namespace shapefuzz
