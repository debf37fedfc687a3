#pragma once

#include "generator/choices.h"

// Changes to a program in generic form that the linked MLIR does not parse.

namespace shapefuzz {

/// Gives an extent another size, halves all large ones, or gives a type of
/// element another width, throughout the text. The result need not verify.
std::string editForeignSeed(llvm::StringRef text, Choices &choose);

} // namespace shapefuzz
