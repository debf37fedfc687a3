#pragma once

#include "check/workbench.h"
#include "generator/recipe.h"

// Seeds that only the compiler under test parses. They are in generic form.

namespace shapefuzz {

/// Whether the recipe starts from such a seed.
bool hasForeignSeed(const Recipe &recipe, const Workbench &bench);

/// The seed, or a mutant of it that the compiler accepts.
llvm::Expected<Case> drawForeignCase(const Recipe &recipe,
                                     const CaseSpace &space,
                                     const Workbench &bench);

} // namespace shapefuzz
