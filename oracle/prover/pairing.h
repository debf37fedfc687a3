#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "oracle/prover/encoding/op_rules.h"
#include "llvm/Support/Error.h"

namespace shapefuzz {

/// The opaque ops of two functions, one to one. Partners do the same thing
/// whenever their operands are equal and their regions behave alike, and meet
/// memory in the same order.
struct Pairing {
  encoding::Policy policy;
  /// For each opaque op of the second function, its partner in the first.
  llvm::DenseMap<mlir::Operation *, mlir::Operation *> partners;
};

/// Looks at ops, types and attributes only. It follows memory if that leaves no
/// opaque op that touches any. The error says what has no partner.
llvm::Expected<Pairing> pairOps(mlir::func::FuncOp before,
                                mlir::func::FuncOp after,
                                encoding::Policy policy);

} // namespace shapefuzz
