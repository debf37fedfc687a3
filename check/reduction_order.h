#pragma once

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace shapefuzz {

/// Whether `op` folds several iterations into one output element in a way that
/// is not known to give the same in any order, rounding aside.
bool mayDependOnOrder(mlir::linalg::LinalgOp op);

} // namespace shapefuzz
