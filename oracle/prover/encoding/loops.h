#pragma once

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "oracle/prover/encoding/encoder.h"

namespace shapefuzz::encoding {

/// One induction variable: `start + step * k`, for `k` from 0 up to `trips`.
struct Loop {
  mlir::Value variable;
  Term start;
  Term step;
  /// Zero or negative when the loop does not run.
  Term trips;
};

/// The loops of `scf.for`, `scf.forall`, `scf.parallel` or `affine.for`, and
/// none for any other op. Requires the steps to be positive.
llvm::SmallVector<Loop> loopsOf(Encoder &encoder, mlir::Operation *op);

/// Whether they are two `scf.for` with signed counters of different types.
bool countInOtherTypes(mlir::Operation *a, mlir::Operation *b);

/// The size of each loop. Requires the operands to agree on it.
Terms loopSizesOf(Encoder &encoder, mlir::linalg::LinalgOp op);

} // namespace shapefuzz::encoding
