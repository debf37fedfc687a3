#pragma once

#include "core/tensor.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace shapefuzz {

struct ArgumentSizes {
  Shape shape;
  /// For an integer or an index.
  std::optional<int64_t> value;
};

/// Asks the solver for small shapes and integer arguments with which the
/// accesses of `function` are in bounds and its sizes agree. It sees only the
/// ops that the prover encodes, so the function may still be undefined on them.
/// `seed` chooses among the answers.
std::optional<std::vector<ArgumentSizes>>
findDefinedSizes(mlir::func::FuncOp function, uint64_t seed);

} // namespace shapefuzz
