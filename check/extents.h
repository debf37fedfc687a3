#pragma once

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace shapefuzz {

/// An op that gives the size of a tensor or memref along `axis`. Unlike MLIR's
/// helpers it calls no folder, since those are under test.
inline mlir::Value createExtent(mlir::ImplicitLocOpBuilder &builder,
                                mlir::Value shaped, int64_t axis) {
  if (mlir::isa<mlir::TensorType>(shaped.getType()))
    return mlir::tensor::DimOp::create(builder, shaped, axis);
  return mlir::memref::DimOp::create(builder, shaped, axis);
}

} // namespace shapefuzz
