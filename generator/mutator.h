#pragma once

#include "generator/recipe.h"

namespace shapefuzz {

/// A neighbour of `parent`, which is a recipe as the generator recorded it: a
/// choice goes another way, or an op, a pass or a transform comes, goes, moves
/// or is drawn again. All else stays, but for the inputs.
Recipe mutate(Recipe parent, uint64_t seed);

/// `parent` with the schedule of `other`, or with some of its ops or passes.
Recipe crossOver(Recipe parent, const Recipe &other, uint64_t seed);

} // namespace shapefuzz
