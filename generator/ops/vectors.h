#pragma once

#include "generator/program_builder.h"
#include "mlir/IR/BuiltinTypes.h"

// The results are not offered.

namespace shapefuzz {

mlir::Value pickVector(ProgramBuilder &b, int64_t minRank = 1);
mlir::Value vectorOf(ProgramBuilder &b, mlir::VectorType type);
mlir::Value drawMask(ProgramBuilder &b, llvm::ArrayRef<int64_t> shape);

/// Reads part of `target`, a tensor or a memref of rank 1 at least, changes it
/// and writes it back. Gives the new tensor, or null for a memref.
mlir::Value buildTransferUpdate(ProgramBuilder &b, mlir::Value target);

} // namespace shapefuzz
