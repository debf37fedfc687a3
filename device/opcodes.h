#pragma once

#include "core/chip.h"
#include "llvm/ADT/StringSet.h"

namespace shapefuzz {

/// The names of the instructions in a code object; none if it is no ELF file.
llvm::StringSet<> opcodesOf(llvm::StringRef codeObject, Chip chip);

} // namespace shapefuzz
