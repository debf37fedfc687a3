#pragma once

#include "generator/program_builder.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

// What the ops that make a `gpu.launch` share.

namespace shapefuzz {

/// Its body is empty. Sizes are x, y and z, and those left out are 1.
mlir::gpu::LaunchOp buildLaunch(ProgramBuilder &b,
                                llvm::ArrayRef<int64_t> blocks,
                                llvm::ArrayRef<int64_t> threads);

/// A new memref argument of static shape.
mlir::Value addBuffer(ProgramBuilder &b, llvm::ArrayRef<int64_t> shape,
                      mlir::Type element);
mlir::Value addWorkgroupBuffer(ProgramBuilder &b, mlir::gpu::LaunchOp launch,
                               int64_t size, mlir::Type element);

/// The place of `ids` among all below `sizes`, with the first varying fastest.
mlir::Value buildRank(ProgramBuilder &b, mlir::ValueRange ids,
                      llvm::ArrayRef<int64_t> sizes);
/// Mostly another number below `count` than `rank`.
mlir::Value drawNeighbour(ProgramBuilder &b, mlir::Value rank, int64_t count);

/// Each is a scalar or a vector, in the part of `buffer` that `leading`
/// selects.
mlir::Value loadFrom(ProgramBuilder &b, mlir::Value buffer,
                     mlir::ValueRange leading);
void storeTo(ProgramBuilder &b, mlir::Value value, mlir::Value buffer,
             mlir::ValueRange leading);

} // namespace shapefuzz
