#pragma once

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace shapefuzz {

/// Whether each result is a sum of loops times positive factors, and of a
/// constant. Upstream's tiler finds a slice from the map's values at two
/// corners of the tile, which is wrong for other maps.
bool isTileable(mlir::AffineMap map);
bool isTileable(mlir::linalg::LinalgOp op);

/// The loops whose iterations write different elements, and that upstream's
/// tiler can cut.
llvm::SmallVector<unsigned> distributableLoops(mlir::linalg::LinalgOp op);

/// The op that folds a new value into the only accumulator of `op`, when it is
/// associative and commutative, and nothing else reads the accumulator.
mlir::Operation *findCombiner(mlir::linalg::LinalgOp op);

/// Whether `op` has a combiner and reduction loops, and those loops do not move
/// in its result. Their trips may then run in any order.
bool isReorderableReduction(mlir::linalg::LinalgOp op);

/// A constant that `size` never exceeds.
std::optional<int64_t> upperBound(mlir::OpFoldResult size);
/// The same for the number of elements of a ranked tensor or memref.
std::optional<int64_t> elementBound(mlir::Value shaped);

/// Where an op will run. The outermost `scf.forall` becomes a grid of blocks,
/// and those inside it become threads or waves.
enum class Level { Host, Block, Thread };
Level levelOf(mlir::Operation *op);

/// Puts an op with no results in a forall of one block, wave or thread.
template <typename MappingAttr>
mlir::scf::ForallOp wrapInOneTrip(mlir::Operation *op) {
  mlir::OpBuilder builder(op);
  mlir::OpFoldResult one = builder.getIndexAttr(1);
  mlir::Attribute mapping =
      MappingAttr::get(op->getContext(), mlir::gpu::MappingId::LinearDim0);
  auto loop = mlir::scf::ForallOp::create(builder, op->getLoc(), one, {},
                                          builder.getArrayAttr(mapping));
  op->moveBefore(loop.getTerminator());
  return loop;
}

} // namespace shapefuzz
