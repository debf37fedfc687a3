#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "oracle/interpreter/scalar.h"

namespace shapefuzz::interpreter {

using mlir::vector::CombiningKind;

/// One step of a reduction. Operands may be in any state.
Scalar combine(CombiningKind kind, const Scalar &a, const Scalar &b,
               ElementType type);

/// The reduction of no elements.
Scalar identityOf(CombiningKind kind, ElementType type);

/// The same operation; nothing for `assign`.
std::optional<CombiningKind> combiningKindOf(mlir::arith::AtomicRMWKind kind);

/// `x` in the type of an accumulator of its own kind. Integers are signed.
Scalar promote(const Scalar &x, ElementType from, ElementType to);

} // namespace shapefuzz::interpreter
