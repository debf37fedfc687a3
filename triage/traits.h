#pragma once

#include "core/report.h"

#include <set>

namespace shapefuzz {

/// What a program is made of, without what is chance: extents, element types,
/// names, constants, the order and number of ops, and which named op spells a
/// `linalg.generic`. A trait is the name of an op, or a few words such as
/// "dynamic shape". They are read from text, so that any dialect, any release's
/// syntax and IR that does not verify will do.
using Traits = std::set<std::string>;

inline constexpr const char *kDynamicShape = "dynamic shape";

/// Those of the program, with the passes, schedule ops and flags of the case.
Traits traitsOf(const Case &tested);

/// The same with each arithmetic op and named op, since a patch may be about
/// any.
Traits detailedTraitsOf(const Case &tested);

/// Those of the IR that the guilty pass was given, or else of the program; also
/// "rewrites OP" for each op that the pass changed, and "hidden by FLAG".
Traits formOf(const Report &report);

/// The ops that the guilty pass brought in.
Traits effectOf(const Judgement &judgement);

Traits sharedBy(const Traits &one, const Traits &other);

/// The share of all their traits that both have.
double likeness(const Traits &one, const Traits &other);

} // namespace shapefuzz
