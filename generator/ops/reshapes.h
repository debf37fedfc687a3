#pragma once

#include "generator/program_builder.h"
#include "mlir/Dialect/Utils/ReshapeOpsUtils.h"

// Reshapes of tensors, and of memrefs with a contiguous layout. The results
// have their shapes recorded, and are not offered.

namespace shapefuzz {

/// Splits dims and adds unit dims, up to rank 8.
mlir::Value buildExpand(ProgramBuilder &b, mlir::Value source);
/// Merges random runs of dims. `source` has rank 1 at least.
mlir::Value buildCollapse(ProgramBuilder &b, mlir::Value source);
mlir::Value buildCollapse(ProgramBuilder &b, mlir::Value source,
                          llvm::ArrayRef<mlir::ReassociationIndices> groups);

} // namespace shapefuzz
