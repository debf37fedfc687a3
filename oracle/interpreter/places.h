#pragma once

// Where the ops that only move elements take each from, for static shapes of
// any size.

#include "core/tensor.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"

namespace shapefuzz::interpreter {

/// An element by its row-major position. That of a memref is the one that it
/// starts with, and a scalar stands for any number of equal ones.
struct Place {
  mlir::Value value;
  int64_t position = 0;
};

using Placement = std::function<Place(int64_t position)>;

/// Null for a value whose op computes, or is not known here.
llvm::Expected<Placement> findPlacement(mlir::Value value);

/// One store of a dispatch.
struct Store {
  /// The argument of the dispatch's block that it goes to.
  mlir::BlockArgument binding;
  mlir::Value value;
  /// From a position in the value to one in the binding, and back.
  std::function<int64_t(int64_t)> toBinding;
  std::function<std::optional<int64_t>(int64_t)> toValue;
};

llvm::Expected<std::vector<Store>> findStores(mlir::Block &dispatch);

/// For what a binding holds at the end of its dispatch.
llvm::Expected<Placement> findFinalPlacement(mlir::BlockArgument binding);

/// Empty for a scalar.
llvm::ArrayRef<int64_t> shapeOf(mlir::Value value);
int64_t positionOf(llvm::ArrayRef<int64_t> point,
                   llvm::ArrayRef<int64_t> shape);

} // namespace shapefuzz::interpreter
