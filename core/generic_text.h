#pragma once

// Finds and cuts ops in a text that a compiler has printed in MLIR's generic
// form, without aliases. The linked MLIR need not parse it.

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace shapefuzz {

/// The text of each op of that name, from its line to the one that closes it.
std::vector<llvm::StringRef> findOps(llvm::StringRef text,
                                     llvm::StringRef name);

/// The symbol that such an op defines.
std::string symbolOf(llvm::StringRef op);

/// Each `func.func` and `util.func` that has a body, in their order.
std::vector<llvm::StringRef> findFunctions(llvm::StringRef text);

/// The text without transform scripts, and without the functions that the first
/// one of that name does not need. It is empty if there is no such function.
std::string keepFunction(llvm::StringRef text, llvm::StringRef name);

/// A hash that the numbers of values and blocks have no part in.
uint64_t hashOfGenericText(llvm::StringRef text);

} // namespace shapefuzz
