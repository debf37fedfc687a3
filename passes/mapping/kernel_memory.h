#pragma once

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace shapefuzz {

/// Moves the allocations inside `blocks` to the memory of `launch`: shared for
/// a block's, private for a thread's. Fails as unsupported when they have no
/// bound or do not fit.
mlir::LogicalResult placeAllocations(mlir::scf::ForallOp blocks,
                                     mlir::gpu::LaunchOp launch);

/// Orders the memory accesses of one block's body, whose `scf.forall` ops are
/// about to be spread over threads.
void insertBarriers(mlir::Block &body);

bool writesMemory(mlir::Operation *op);

} // namespace shapefuzz
