#pragma once

#include "llvm/ADT/StringRef.h"

namespace shapefuzz {

/// Registers upstream's passes and ours, whose names start with `sf-`. A second
/// call does nothing.
void registerPasses();

/// Whether `diagnostic` is the error that our passes give for a valid program
/// that our own compiler cannot take.
bool isUnsupported(llvm::StringRef diagnostic);

} // namespace shapefuzz
