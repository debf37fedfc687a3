#pragma once

#include "core/tensor.h"
#include "mlir/IR/BuiltinTypes.h"

namespace shapefuzz {

/// The text of `@shapefuzz_run`, to go into the function's module. It calls the
/// function on `inputs`, then prints a line such as "2x2xi32=1, 2, 3, 4, " for
/// each result, and for each argument that is a memref in `original`, the type
/// before any pass. Nothing if a type has no such code.
std::optional<std::string> formatHarness(llvm::StringRef function,
                                         mlir::FunctionType type,
                                         mlir::FunctionType original,
                                         const Inputs &inputs);

} // namespace shapefuzz
