#pragma once

#include "generator/program_builder.h"

// The pool holds only whole buffers, which never alias each other. Views are
// made afresh for each access.

namespace shapefuzz {

mlir::Value pickBuffer(ProgramBuilder &b, ShapeLimits limits = {});
/// `buffer` itself or a chain of views of it, of rank `minRank` at least.
mlir::Value drawView(ProgramBuilder &b, mlir::Value buffer,
                     int64_t minRank = 0);
/// A buffer or a view of this shape that shares no memory with `other`.
mlir::Value bufferApartFrom(ProgramBuilder &b, mlir::Value other,
                            llvm::ArrayRef<int64_t> shape,
                            mlir::Type elementType);

} // namespace shapefuzz
