#pragma once

#include "mlir/IR/AffineMap.h"
#include "oracle/interpreter/execution.h"

namespace shapefuzz::interpreter {

/// Affine expressions in postfix form, which is faster to evaluate than MLIR's
/// trees, and owes nothing to its simplifier.
class AffineProgram {
public:
  AffineProgram(llvm::ArrayRef<mlir::AffineExpr> expressions,
                unsigned dimCount);
  explicit AffineProgram(mlir::AffineMap map)
      : AffineProgram(map.getResults(), map.getNumDims()) {}

  /// `operands` are the dimensions, then the symbols. Signed overflow and a
  /// divisor that is not positive are undefined behaviour.
  Shape evaluate(const Execution &at, Indices operands) const;
  /// Whether it only adds, and multiplies by constants, none of them negative.
  /// Then it is linear, and no part of it falls when an operand rises.
  bool isRisingLinear() const;

private:
  struct Node {
    mlir::AffineExprKind kind;
    /// A constant, or the number of an operand.
    int64_t value = 0;
  };

  llvm::SmallVector<Node> nodes;
};

/// The op's only map, applied to `operands`.
inline Shape applyMap(const Execution &at, mlir::AffineMap map,
                      Indices operands) {
  return at.cached([&] { return AffineProgram(map); }).evaluate(at, operands);
}

} // namespace shapefuzz::interpreter
