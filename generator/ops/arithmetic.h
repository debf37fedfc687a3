#pragma once

#include "generator/program_builder.h"

// Arithmetic on scalars, which is also what the bodies of ops are made of.
// Where it takes a vector it works on each element. All of it is defined on
// every input.

namespace shapefuzz {

/// Ways to accumulate that are associative and commutative. Floats take only
/// the first three.
enum class Combiner {
  Add,
  Max,
  Min,
  And,
  Or,
  Xor,
  Multiply,
  MaxUnsigned,
  MinUnsigned
};

/// Mostly a sum.
Combiner drawCombiner(ProgramBuilder &b, mlir::Type type);
/// Each as likely as the others.
Combiner drawAnyCombiner(ProgramBuilder &b, mlir::Type type);
mlir::Value combine(ProgramBuilder &b, Combiner combiner, mlir::Value lhs,
                    mlir::Value rhs);
mlir::Value multiply(ProgramBuilder &b, mlir::Value lhs, mlir::Value rhs);

mlir::TypedAttr numberAttr(mlir::Type type, int64_t number);
/// A small whole number, often zero or one.
mlir::Value drawConstant(ProgramBuilder &b, mlir::Type type);

/// `value` with another element type. An integer is widened by its sign.
mlir::Value convert(ProgramBuilder &b, mlir::Value value,
                    mlir::Type elementType);

/// The same, but an integer is read as unsigned.
mlir::Value convertUnsigned(ProgramBuilder &b, mlir::Value value,
                            mlir::Type elementType);

/// The 32-bit type of the same kind, or `type` if it is no narrower.
mlir::Type widened(ProgramBuilder &b, mlir::Type type);
/// A narrower type of the same kind, or `type` if there is none.
mlir::Type drawNarrower(ProgramBuilder &b, mlir::Type type);

/// An i1, by any predicate.
mlir::Value drawComparison(ProgramBuilder &b, mlir::Value lhs, mlir::Value rhs);

/// A value of `type` that depends on each of `values`.
mlir::Value mix(ProgramBuilder &b, llvm::ArrayRef<mlir::Value> values,
                mlir::Type type);

/// An integer or a float, from the pool or an argument.
mlir::Value pickScalar(ProgramBuilder &b);
/// A scalar of `type` from the pool, or an argument, or a constant.
mlir::Value scalarOf(ProgramBuilder &b, mlir::Type type);

} // namespace shapefuzz
