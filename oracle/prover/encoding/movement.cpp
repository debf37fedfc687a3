#include "oracle/prover/encoding/movement.h"

using namespace mlir;

namespace shapefuzz::encoding {

Terms sizesOf(Encoder &encoder, ArrayRef<OpFoldResult> sizes) {
  Terms terms = encoder.indices(sizes);
  for (Term size : terms)
    encoder.require(isNonNegative(size), "a size is negative");
  return terms;
}

Terms sizesOf(Encoder &encoder, Type type, ValueRange dynamicSizes) {
  return sizesOf(encoder, getMixedValues(cast<ShapedType>(type).getShape(),
                                         dynamicSizes, type.getContext()));
}

Array rearrange(Vocabulary &words, const Array &source, TermRange sizes,
                function_ref<Terms(TermRange)> sourceOf) {
  Array result = words.makeArray(
      sizes, [&](TermRange index) { return source.at(sourceOf(index)); });
  result.buffer = source.buffer;
  return result;
}

Array reshape(Vocabulary &words, const Array &source, TermRange sizes) {
  if (!isStatic(source.sizes) || !isStatic(sizes))
    return rearrange(words, source, sizes, [&](TermRange index) {
      return delinearize(linearize(words.arena, index, sizes), source.sizes);
    });
  // The digits of two radices that do not divide each other have no one normal
  // form. So each reshape goes back to the flat terms that the last one started
  // from, and a chain gives the same terms whatever shapes it passes through.
  auto flatFormsOf = [&](TermRange shape) -> logic::Substitution & {
    std::vector<Int> key;
    for (Term size : shape)
      key.push_back(*size.constant());
    return words.flatForms[key];
  };
  Term position = words.counter(0, productOf(words.arena, sizes));
  logic::Substitution flatten = flatFormsOf(source.sizes);
  flatten.set(source.index, delinearize(position, source.sizes));
  Array result = words.makeUndefined(sizes);
  logic::Substitution unflatten;
  unflatten.set(position, linearize(words.arena, result.index, sizes));
  result.element = source.element.with(flatten).with(unflatten);
  result.buffer = source.buffer;
  flatFormsOf(sizes).undo(unflatten);
  return result;
}

Array transpose(Vocabulary &words, const Array &source,
                ArrayRef<int64_t> permutation) {
  Terms sizes;
  for (int64_t dim : permutation)
    sizes.push_back(source.sizes[dim]);
  return rearrange(words, source, sizes, [&](TermRange index) {
    Terms from(index);
    for (auto [dim, coordinate] : llvm::zip(permutation, index))
      from[dim] = coordinate;
    return from;
  });
}

Slice Slice::of(Encoder &encoder, OffsetSizeAndStrideOpInterface op,
                const Array &whole, ShapedType part) {
  return Slice{encoder.indices(op.getMixedOffsets()),
               encoder.indices(op.getMixedSizes()),
               encoder.indices(op.getMixedStrides())}
      .within(encoder, op.getStaticSizes(), whole, part);
}

Slice Slice::within(Encoder &encoder, ArrayRef<int64_t> staticSizes,
                    const Array &whole, ShapedType part) const {
  Slice slice = *this;
  // Which of several unit dimensions is dropped changes no element.
  ArrayRef<int64_t> kept = part.getShape();
  for (int64_t size : staticSizes) {
    slice.isDropped.push_back(kept.empty() || (size == 1 && kept.front() != 1));
    if (!slice.isDropped.back())
      kept = kept.drop_front();
  }
  if (!kept.empty())
    encoder.fail("the sizes do not match the type of the slice");

  Term hasElements = encoder.number(1);
  Terms last;
  for (auto [offset, size, stride] :
       llvm::zip(slice.offsets, slice.sizes, slice.strides)) {
    encoder.require(isNonNegative(size), "a size is negative");
    hasElements = hasElements && isPositive(size);
    last.push_back(offset + (size - 1) * stride);
  }
  Encoder::Guard guard(encoder, hasElements);
  encoder.require(whole.contains(slice.offsets) && whole.contains(last),
                  "the slice is out of bounds");
  return slice;
}

Terms Slice::partSizes() const {
  Terms kept;
  for (auto [size, dropped] : llvm::zip(sizes, isDropped))
    if (!dropped)
      kept.push_back(size);
  return kept;
}

Terms Slice::place(TermRange index) const {
  Terms position = offsets;
  for (auto [coordinate, stride, dropped] :
       llvm::zip(position, strides, isDropped))
    if (!dropped)
      coordinate = coordinate + index.consume_front() * stride;
  return position;
}

Array Slice::extract(Vocabulary &words, const Array &whole) const {
  return rearrange(words, whole, partSizes(),
                   [&](TermRange index) { return place(index); });
}

Array Slice::insert(const Array &part, const Array &whole) const {
  Term inside = whole.element.value.number(1);
  Terms from;
  for (auto [dim, coordinate] : llvm::enumerate(whole.index)) {
    Term distance = coordinate - offsets[dim];
    Term steps = floorDiv(distance, strides[dim]);
    inside = inside && isBelow(steps, sizes[dim]) &&
             isZero(floorMod(distance, strides[dim]));
    if (!isDropped[dim])
      from.push_back(steps);
  }
  Array result = whole;
  result.element = select(inside, part.at(from), whole.element);
  return result;
}

} // namespace shapefuzz::encoding
