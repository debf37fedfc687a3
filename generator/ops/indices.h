#pragma once

#include "generator/program_builder.h"

// Index values with known bounds, for programs of ProgramLevel::Any.

namespace shapefuzz {

/// Any index whose bounds are small enough to compute with.
mlir::Value pickIndex(ProgramBuilder &b);
/// An index from 0 to `highest` on every run.
mlir::Value indexUpTo(ProgramBuilder &b, int64_t highest);
/// The coordinates of some element.
llvm::SmallVector<mlir::Value> indicesWithin(ProgramBuilder &b,
                                             llvm::ArrayRef<int64_t> shape);
/// An `affine.apply` of `expr`, whose dims are `operands`, with its bounds
/// recorded.
mlir::Value buildApply(ProgramBuilder &b, mlir::AffineExpr expr,
                       mlir::ValueRange operands);
/// An i1 that differs between runs or iterations.
mlir::Value drawCondition(ProgramBuilder &b);

} // namespace shapefuzz
