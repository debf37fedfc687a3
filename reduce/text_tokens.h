#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace shapefuzz {

/// The names and numbers in MLIR text, as parts of it. "4x8xf32" has "4", "8"
/// and "f32". Strings are passed over.
llvm::SmallVector<llvm::StringRef> tokensOf(llvm::StringRef text);

/// The element type that reads most easily in place of `token`: "f32" for any
/// other float, and "i32" for any other integer but i1. Otherwise empty.
llvm::StringRef plainerType(llvm::StringRef token);

} // namespace shapefuzz
