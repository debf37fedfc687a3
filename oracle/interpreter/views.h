#pragma once

#include "oracle/interpreter/execution.h"

namespace shapefuzz::interpreter {

/// Part of `source`, which must be within its bounds unless it is empty.
/// Dimensions after those given are kept whole.
Shaped slice(const Execution &at, const Shaped &source, Indices offsets,
             Indices sizes, Indices strides);
/// With unit strides.
Shaped slice(const Execution &at, const Shaped &source, Indices offsets,
             Indices sizes);

/// Drops the unit dimensions that a slice with `staticSizes` must lose to have
/// the type with `reducedSizes`.
Shaped reduceRank(Shaped view, Indices staticSizes, Indices reducedSizes);

/// The part of `source` that an op with offsets, sizes and strides names, with
/// the rank of `type`.
template <typename Op>
Shaped sliceOf(const Execution &at, const Shaped &source, Op op,
               mlir::ShapedType type) {
  return reduceRank(slice(at, source,
                          at.mixed(op.getStaticOffsets(), op.getOffsets()),
                          at.mixed(op.getStaticSizes(), op.getSizes()),
                          at.mixed(op.getStaticStrides(), op.getStrides())),
                    op.getStaticSizes(), type.getShape());
}

/// Sets the result to the elements of the first operand, with other sizes.
void setReshaped(const Execution &at, Indices sizes);

} // namespace shapefuzz::interpreter
