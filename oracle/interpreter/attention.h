#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Operation.h"

namespace shapefuzz {

/// Replaces IREE's `attention` or `online_attention` on tensors by the
/// structured ops of softmax(Q K^T scale + mask) V. It leaves one whose region
/// changes the scores, as nothing says in which unit the region gets them.
///
/// Each step has the narrowest type that IREE may give it, so that the error
/// bounds hold: the scale, with the change to base 2, is applied in the type of
/// the query, and the weights are rounded to the type of the values.
void replaceAttention(mlir::Operation *op);

/// A copy of the function's module in which that is done to the function's own
/// ops; null if it does nothing to them.
mlir::OwningOpRef<mlir::ModuleOp> withoutAttention(mlir::func::FuncOp function);

} // namespace shapefuzz
