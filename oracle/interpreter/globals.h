#pragma once

#include "oracle/interpreter/execution.h"

namespace shapefuzz::interpreter {

/// Whether `op` is a `memref.global` or a `util.global` whose contents the
/// caller of a function can see.
bool isPublicGlobal(mlir::Operation *op);

/// What a global holds now: its initial value, if nothing has touched it.
Shaped contentsOfGlobal(const Execution &at, mlir::Operation *global);

} // namespace shapefuzz::interpreter
