#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace shapefuzz {

/// Takes IREE's fences out of a program and its signatures. The interpreter
/// runs one op after another, so each is signalled before anything waits.
void removeFences(mlir::ModuleOp program);

} // namespace shapefuzz
