#pragma once

#include "reduce/shape_model.h"

// What the files of shape rules share.

namespace shapefuzz {

/// Each describes the ops of one family to `model`, and is false for any other.
bool describeStructuredOp(ShapeModel &model, mlir::Operation *op);
bool describeVectorOp(ShapeModel &model, mlir::Operation *op);

int64_t productOf(llvm::ArrayRef<int64_t> factors);
int64_t sumOf(llvm::ArrayRef<int64_t> terms);
inline mlir::OperandRange noOperands(mlir::Operation *op) {
  return op->getOperands().take_front(0);
}

/// The operands index one element of `base`.
ShapeModel::Numbers describeIndices(ShapeModel &model, mlir::Operation *op,
                                    mlir::Value base,
                                    mlir::OperandRange indices);

/// `map` without the dropped axes, among its `dims` and its `results`.
mlir::AffineMap withoutDropped(const ShapeModel &model, mlir::AffineMap map,
                               llvm::ArrayRef<ShapeModel::Number> dims,
                               llvm::ArrayRef<ShapeModel::Number> results);

/// The transform schedule's lists of sizes follow `loops`, if it works on `op`.
void describeScheduleFor(ShapeModel &model, mlir::Operation *op,
                         const ShapeModel::Numbers &loops);

} // namespace shapefuzz
