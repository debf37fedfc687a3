#pragma once

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace shapefuzz {

/// Replaces a structured op that has one output by a `linalg.generic` with the
/// same operands and region. A loop that does not index the output is a
/// reduction. The linked MLIR need not know the op.
inline void generalize(mlir::Operation *op,
                       llvm::ArrayRef<mlir::AffineMap> maps) {
  using mlir::utils::IteratorType;
  llvm::SmallVector<IteratorType> iterators;
  for (unsigned loop = 0; loop < maps.back().getNumDims(); ++loop)
    iterators.push_back(maps.back().isFunctionOfDim(loop)
                            ? IteratorType::parallel
                            : IteratorType::reduction);
  mlir::OpBuilder builder(op);
  auto generic = mlir::linalg::GenericOp::create(
      builder, op->getLoc(), op->getResultTypes(),
      op->getOperands().drop_back(), op->getOperands().take_back(), maps,
      iterators);
  generic.getRegion().takeBody(op->getRegion(0));
  op->replaceAllUsesWith(generic);
  op->erase();
}

} // namespace shapefuzz
