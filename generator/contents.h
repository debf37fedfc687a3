#pragma once

#include "core/contents.h"
#include "mlir/IR/Operation.h"

namespace shapefuzz {

Contents contentsOf(mlir::Operation *root);

/// A name is that of an op, or of an element type.
bool holdsAnyOf(mlir::Operation *root, llvm::ArrayRef<std::string> names);

} // namespace shapefuzz
