#pragma once

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "passes/mapping/lane_layout.h"
#include "passes/mma/instructions.h"

namespace shapefuzz {

/// The decisions on which our transforms turn. Each is defined beside its
/// transform, which calls it through `Rules`.
namespace rules {

/// Which member of an expand group stays when all are droppable unit dims.
std::optional<int64_t> unitDimToKeep(llvm::ArrayRef<int64_t> group);

/// Retires `slice`, whose users all expand it to the shape of `expandedTile`.
void forwardTile(mlir::RewriterBase &rewriter,
                 mlir::tensor::ExtractSliceOp slice, mlir::Value expandedTile);

/// Whether upstream's reshape fusion can split a loop of `op`.
bool canExpandLoops(mlir::linalg::LinalgOp op);

/// Whether it did, to an op that had `loops`. It declines some dynamic shapes.
bool gainedALoop(mlir::linalg::LinalgOp op, unsigned loops);

/// The value that each lane's partial result starts from.
mlir::TypedAttr reductionIdentity(mlir::Operation *combiner);

/// The distances at which `lanes` neighbours, a power of two, exchange partial
/// results until each has the total.
llvm::SmallVector<int64_t> shuffleOffsets(int64_t lanes);

/// Nothing when the strides do not nest.
std::optional<LaneBasis> laneBasis(const LaneLayout &layout);

/// Whether a loop runs exactly once from any start in [0, `lastStart`].
bool runsOnce(int64_t lastStart, int64_t end, int64_t step);

/// The value that contractions are padded with.
mlir::TypedAttr contractionPadding(mlir::Type elementType);

/// Orders the last four dims of `expanded` as `swizzleOf` says.
mlir::Value transposeTile(mlir::OpBuilder &builder, mlir::Value expanded,
                          const MmaInstruction &instruction,
                          MmaOperand operand);

/// Which elements each lane loads and stores.
TileLayout fragmentLayout(const MmaInstruction &instruction,
                          MmaOperand operand);

/// The size of the last tile, given what is left of the loop.
mlir::AffineExpr lastTileSize(mlir::AffineExpr extent, mlir::AffineExpr offset);

/// Whether vectors of these sizes reach past the op's loops.
bool needsMask(llvm::ArrayRef<int64_t> extents,
               llvm::ArrayRef<int64_t> vectorSizes);

/// How many blocks a loop of this length and step takes.
mlir::AffineExpr blockCount(mlir::AffineExpr length, mlir::AffineExpr step);

/// Takes the coordinate of one dim of `size` blocks off the linear `id`.
struct SplitId {
  mlir::Value coordinate;
  mlir::Value rest;
};
SplitId splitBlockId(mlir::OpBuilder &builder, mlir::Value id,
                     mlir::Value size);

/// Whether a block's threads must meet between two ops that touch memory.
/// `later` may belong to the next trip of a loop.
bool needsBarrier(mlir::Operation *earlier, mlir::Operation *later);

} // namespace rules

/// The rules in force in one context. A planted fault replaces one of them.
struct Rules {
  decltype(&rules::unitDimToKeep) unitDimToKeep = rules::unitDimToKeep;
  decltype(&rules::forwardTile) forwardTile = rules::forwardTile;
  decltype(&rules::canExpandLoops) canExpandLoops = rules::canExpandLoops;
  decltype(&rules::gainedALoop) gainedALoop = rules::gainedALoop;
  decltype(&rules::reductionIdentity) reductionIdentity =
      rules::reductionIdentity;
  decltype(&rules::shuffleOffsets) shuffleOffsets = rules::shuffleOffsets;
  decltype(&rules::laneBasis) laneBasis = rules::laneBasis;
  decltype(&rules::runsOnce) runsOnce = rules::runsOnce;
  decltype(&rules::contractionPadding) contractionPadding =
      rules::contractionPadding;
  decltype(&rules::transposeTile) transposeTile = rules::transposeTile;
  decltype(&rules::fragmentLayout) fragmentLayout = rules::fragmentLayout;
  decltype(&rules::lastTileSize) lastTileSize = rules::lastTileSize;
  decltype(&rules::needsMask) needsMask = rules::needsMask;
  decltype(&rules::blockCount) blockCount = rules::blockCount;
  decltype(&rules::splitBlockId) splitBlockId = rules::splitBlockId;
  decltype(&rules::needsBarrier) needsBarrier = rules::needsBarrier;
  decltype(&rules::needsBarrier) needsBarrierBetweenTrips = rules::needsBarrier;
};

Rules &rulesOf(mlir::MLIRContext *context);

} // namespace shapefuzz
