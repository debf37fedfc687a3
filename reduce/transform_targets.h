#pragma once

#include "mlir/IR/Operation.h"

namespace shapefuzz {

/// Whether `match` is a `transform.structured.match` that picks `op`, by an
/// attribute or by its name.
bool picks(mlir::Operation *match, mlir::Operation *op);

} // namespace shapefuzz
