#pragma once

#include "core/tensor.h"
#include "mlir/IR/BuiltinTypes.h"

namespace shapefuzz {

/// The text of `@shapefuzz_run`, to go into the function's module. It calls the
/// function on `inputs`, then prints a line such as "2x2xi32=1, 2, 3, 4, " for
/// each result and each memref argument. Nothing if a type has no such code.
std::optional<std::string> formatHarness(llvm::StringRef function,
                                         mlir::FunctionType type,
                                         const Inputs &inputs);

} // namespace shapefuzz
