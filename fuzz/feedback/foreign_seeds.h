#pragma once

#include "check/workbench.h"
#include "generator/choices.h"
#include "generator/recipe.h"

// Seeds that only the compiler under test parses. They are in generic form.

namespace shapefuzz {

/// Gives an extent another size, halves all large ones, or gives a type of
/// element another width, throughout the text. The result need not verify.
std::string editForeignSeed(llvm::StringRef text, Choices &choose);

/// Whether the recipe starts from such a seed.
bool hasForeignSeed(const Recipe &recipe, const Workbench &bench);

/// The seed, or a mutant of it that the compiler accepts.
llvm::Expected<Case> drawForeignCase(const Recipe &recipe,
                                     const CaseSpace &space,
                                     const Workbench &bench);

} // namespace shapefuzz
