#pragma once

#include "core/tensor.h"
#include "llvm/Support/Error.h"

namespace shapefuzz {

/// Reads the bytes of a NumPy file, in either byte order and either dimension
/// order. NumPy has no bf16, index or odd widths, so the result has type
/// `wanted` when encodeNpy stores that type as the file does, and otherwise the
/// file's own type.
llvm::Expected<Tensor> decodeNpy(llvm::StringRef bytes, ElementType wanted);

/// bf16 is stored as two-byte records, as the ml_dtypes package does.
std::string encodeNpy(const Tensor &tensor);

} // namespace shapefuzz
