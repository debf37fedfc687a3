#pragma once

#include "oracle/interpreter/execution.h"

namespace shapefuzz::interpreter {

/// For a while, IREE keeps a `swizzle_hint` in this attribute of a
/// `memref.alloc`.
inline constexpr llvm::StringLiteral kSwizzleOfAllocation =
    "iree_codegen.swizzle";

/// Takes note of one of IREE's swizzle attributes for the elements of `view`.
/// See Buffer::SwizzledRange. The attribute may be null.
void noteSwizzle(const Execution &at, const Shaped &view,
                 mlir::Attribute swizzle);

} // namespace shapefuzz::interpreter
