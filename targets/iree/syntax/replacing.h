#pragma once

// The linked MLIR need not know an op that these replace.

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Operation.h"

namespace shapefuzz {

inline bool isNamed(mlir::Operation *op, llvm::StringRef name) {
  return op->getName().getStringRef() == name;
}

/// Replaces a structured op that has one output by a `linalg.generic` with the
/// same operands and region. A loop that does not index the output is a
/// reduction.
void replaceByGeneric(mlir::Operation *op,
                      llvm::ArrayRef<mlir::AffineMap> maps);

/// Replaces `op` by an op of another name that has all else of it, and some
/// empty regions more.
mlir::Operation *renameOp(mlir::Operation *op, llvm::StringRef name,
                          unsigned extraRegions = 0);

/// Copies the ops of `body`, and gives what they yield.
llvm::SmallVector<mlir::Value> inlineBody(mlir::OpBuilder &builder,
                                          mlir::Block &body,
                                          mlir::ValueRange arguments);

} // namespace shapefuzz
