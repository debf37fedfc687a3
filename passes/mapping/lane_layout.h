#pragma once

#include "mlir/IR/Builders.h"

#include <optional>

namespace shapefuzz {

/// In dim `d`, the thread `id` has the coordinate `(id / strides[d]) %
/// sizes[d]`. A stride of 0 stands for a dim of size 1.
struct LaneLayout {
  llvm::SmallVector<int64_t> sizes;
  llvm::SmallVector<int64_t> strides;
};

/// A layout as an `affine.delinearize_index` with no outer bound.
struct LaneBasis {
  /// Outermost first. Result 0 is what lies above them all.
  llvm::SmallVector<int64_t> sizes;
  /// The result that holds each dim of the layout.
  llvm::SmallVector<unsigned> results;
};

/// The running thread's coordinates, as one `affine.apply` for each dim, marked
/// for sf-delinearize-lane-ids.
llvm::SmallVector<mlir::Value> createLaneCoordinates(mlir::OpBuilder &builder,
                                                     mlir::Location loc,
                                                     const LaneLayout &layout);

/// Makes the `scf.if` that only the first lane of each wave enters, and sets
/// the builder inside it.
void enterFirstLane(mlir::OpBuilder &builder, mlir::Location loc,
                    int64_t waveSize);

/// The size of the wave whose first lane runs `op` and nothing else. Code for
/// the whole wave may then take the place of the parent of `op`.
std::optional<int64_t> idleWaveAround(mlir::Operation *op);

} // namespace shapefuzz
