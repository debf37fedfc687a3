#pragma once

#include "mlir/IR/AffineExpr.h"
#include "llvm/ADT/ArrayRef.h"

#include <cstdint>

namespace shapefuzz {

/// Bounds on an integer. Both ends are included.
struct Interval {
  int64_t low = 0;
  int64_t high = 0;

  bool contains(Interval other) const {
    return low <= other.low && other.high <= high;
  }
};

/// Bounds on `expr`, whose divisors must be positive constants, from those on
/// its dims and symbols. The bounds must fit in 64 bits.
Interval intervalOf(mlir::AffineExpr expr, llvm::ArrayRef<Interval> dims,
                    llvm::ArrayRef<Interval> symbols = {});

} // namespace shapefuzz
