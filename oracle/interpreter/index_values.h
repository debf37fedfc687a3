#pragma once

#include "core/tensor.h"
#include "mlir/IR/ValueRange.h"
#include "llvm/Support/Error.h"

namespace shapefuzz {

/// Interprets the ops that `values` come from, and no other. The block that
/// they are in may have `indices` as its arguments of type index.
llvm::Expected<Shape> computeIndices(mlir::ValueRange values,
                                     llvm::ArrayRef<int64_t> indices = {});

} // namespace shapefuzz
