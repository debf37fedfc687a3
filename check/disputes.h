#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

#include <set>

namespace shapefuzz {

/// Why a maintainer may hold that `before` was no legal input: it has an op of
/// a form that verifies but that MLIR's documentation neither allows nor
/// forbids, and the pass touched that op or a copy of it.
std::optional<std::string> findDispute(mlir::ModuleOp before,
                                       mlir::ModuleOp after);

/// Why a maintainer may hold that `before` was itself invalid IR, which would
/// excuse a crash too.
std::optional<std::string> findDoubtfulInput(mlir::ModuleOp before);

/// `findDispute` for a compiler that touches every op of a function on tensors.
/// Given the `result` that is wrong, only the ops that compute it count.
std::optional<std::string> findDisputeBehind(mlir::func::FuncOp function,
                                             std::optional<unsigned> result);

/// Each such reason, once for every op of `program` that has its form.
std::multiset<llvm::StringRef> openFormsIn(mlir::ModuleOp program);

} // namespace shapefuzz
