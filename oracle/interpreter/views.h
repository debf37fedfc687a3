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
/// the rank of `type`. It uses the instruction's cache.
template <typename Op>
Shaped sliceOf(const Execution &at, const Shaped &source, Op op,
               mlir::ShapedType type) {
  struct List {
    Indices numbers;
    Slots dynamic;
  };
  const auto &[offsets, sizes, strides, reducedSizes] = at.cached([&] {
    return std::tuple(List{op.getStaticOffsets(), at.slots(op.getOffsets())},
                      List{op.getStaticSizes(), at.slots(op.getSizes())},
                      List{op.getStaticStrides(), at.slots(op.getStrides())},
                      type.getShape());
  });
  Shaped view = slice(at, source, at.mixed(offsets.numbers, offsets.dynamic),
                      at.mixed(sizes.numbers, sizes.dynamic),
                      at.mixed(strides.numbers, strides.dynamic));
  if (reducedSizes.size() < sizes.numbers.size())
    view = reduceRank(std::move(view), sizes.numbers, reducedSizes);
  return view;
}

/// Sets the result to the elements of the first operand, with other sizes.
void setReshaped(const Execution &at, Indices sizes);

} // namespace shapefuzz::interpreter
