#include "generator/interval.h"

#include "llvm/Support/MathExtras.h"

namespace shapefuzz {

using namespace mlir;

Interval intervalOf(AffineExpr expr, ArrayRef<Interval> dims,
                    ArrayRef<Interval> symbols) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return {constant.getValue(), constant.getValue()};
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return dims[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return symbols[symbol.getPosition()];

  auto binary = cast<AffineBinaryOpExpr>(expr);
  Interval lhs = intervalOf(binary.getLHS(), dims, symbols);
  Interval rhs = intervalOf(binary.getRHS(), dims, symbols);
  switch (expr.getKind()) {
  case AffineExprKind::Mul: {
    auto [low, high] = std::minmax({lhs.low * rhs.low, lhs.low * rhs.high,
                                    lhs.high * rhs.low, lhs.high * rhs.high});
    return {low, high};
  }
  case AffineExprKind::Mod:
    return Interval{0, rhs.low - 1}.contains(lhs) ? lhs
                                                  : Interval{0, rhs.low - 1};
  case AffineExprKind::FloorDiv:
    return {llvm::divideFloorSigned(lhs.low, rhs.low),
            llvm::divideFloorSigned(lhs.high, rhs.low)};
  case AffineExprKind::CeilDiv:
    return {llvm::divideCeilSigned(lhs.low, rhs.low),
            llvm::divideCeilSigned(lhs.high, rhs.low)};
  default:
    return {lhs.low + rhs.low, lhs.high + rhs.high};
  }
}

} // namespace shapefuzz
