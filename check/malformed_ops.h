#pragma once

// An op whose operands contradict its type, although it verifies: a size that
// only one of an expand_shape's output_shape and its type knows to be static.
// Later passes trip over it, and the one that made it is to blame.

#include "mlir/IR/BuiltinOps.h"

namespace shapefuzz {

bool isMalformed(mlir::Operation *op);
bool hasMalformedOp(mlir::ModuleOp program);

/// Makes the operands of each such op agree with its type.
void mendMalformedOps(mlir::ModuleOp program);

} // namespace shapefuzz
