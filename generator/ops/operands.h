#pragma once

#include "generator/program_builder.h"

namespace shapefuzz {

/// Like `ProgramBuilder::tensorOf`, but at the style's chance a small op makes
/// it, of the kinds that a compiler folds into their users. Not for use in the
/// body of an op.
mlir::Value operandOf(ProgramBuilder &b, llvm::ArrayRef<int64_t> shape,
                      mlir::Type elementType);

/// A tensor whose elements are computed from their indices alone.
mlir::Value buildIota(ProgramBuilder &b, llvm::ArrayRef<int64_t> shape,
                      mlir::Type elementType);

} // namespace shapefuzz
