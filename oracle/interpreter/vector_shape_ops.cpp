// Vector ops that only rearrange elements, or make masks.

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "oracle/interpreter/bitcast.h"
#include "oracle/interpreter/op_table.h"
#include "oracle/interpreter/views.h"

namespace shapefuzz::interpreter {

using namespace mlir;
using namespace mlir::vector;

namespace {

Indices resultSizes(const Execution &at) { return *at.result().staticSizes; }

Shape integersOf(ArrayAttr attribute) {
  return llvm::map_to_vector<6>(attribute, [](Attribute element) {
    return cast<IntegerAttr>(element).getInt();
  });
}

void broadcast(Execution &at, BroadcastOp op) {
  at.set(
      at.materialize(at.asShaped(op.getSource()).broadcast(resultSizes(at))));
}

void transpose(Execution &at, TransposeOp op) {
  at.set(at.materialize(
      at.shaped(op.getVector()).transposed(op.getPermutation())));
}

void shapeCast(Execution &at, ShapeCastOp) { setReshaped(at, resultSizes(at)); }

/// Nothing if a position is poison or out of bounds, which makes the result
/// poison.
template <typename Op>
std::optional<Shape> positionIn(const Execution &at, const Shaped &vector,
                                Op op) {
  for (const Slot &slot : at.slots(op.getDynamicPosition()))
    if (at.scalar(slot).state >= ElementState::Uninitialised)
      return std::nullopt;
  Shape position = at.mixed(op.getStaticPosition(), op.getDynamicPosition());
  return vector.contains(position) ? std::optional(position) : std::nullopt;
}

void setPoison(const Execution &at) {
  at.set(at.create(at.result().type,
                   at.result().staticSizes.value_or(Indices()),
                   Scalar::poison()));
}

void extract(Execution &at, ExtractOp op) {
  const Shaped &source = at.shaped(op.getSource());
  std::optional<Shape> position = positionIn(at, source, op);
  if (!position)
    return setPoison(at);
  if (!at.result().isShaped)
    return at.set(source.at(*position));
  at.set(
      *at.materialize(source.subscript(*position)).reshaped(resultSizes(at)));
}

void insert(Execution &at, InsertOp op) {
  Shaped result = at.destination(op.getDest());
  std::optional<Shape> position = positionIn(at, result, op);
  if (!position)
    return setPoison(at);
  const Slot &value = at.slot(op.getValueToStore());
  // MLIR's verifier compares only the ranks.
  if (value.isShaped && Indices(at.shaped(value).sizes) !=
                            Indices(result.sizes).drop_front(position->size()))
    return at.undefined("the inserted vector has other sizes than its place");
  if (value.isShaped)
    llvm::copy(at.shaped(value).buffer->elements, &result.at(*position));
  else
    result.at(*position) = at.scalar(value);
  at.set(std::move(result));
}

void extractStridedSlice(Execution &at, ExtractStridedSliceOp op) {
  at.set(at.materialize(
      slice(at, at.shaped(op.getSource()), integersOf(op.getOffsets()),
            integersOf(op.getSizes()), integersOf(op.getStrides()))));
}

void insertStridedSlice(Execution &at, InsertStridedSliceOp op) {
  const Shaped &value = at.shaped(op.getValueToStore());
  Shaped result = at.destination(op.getDest());
  Shape offsets = integersOf(op.getOffsets());
  Shaped inner = result.subscript(Indices(offsets).drop_back(value.rank()));
  at.copy(value, slice(at, inner, Indices(offsets).take_back(value.rank()),
                       value.sizes, integersOf(op.getStrides())));
  at.set(std::move(result));
}

void shuffle(Execution &at, ShuffleOp op) {
  const Shaped &first = at.shaped(op.getV1());
  const Shaped &second = at.shaped(op.getV2());
  Shaped result = at.create(first.type(), resultSizes(at), Scalar::poison());
  int64_t length = result.strides.front();
  for (auto [row, pick] : llvm::enumerate(op.getMask())) {
    int64_t from = pick * length;
    if (pick != ShuffleOp::kPoisonIndex)
      std::copy_n(from < first.count() ? &first[from]
                                       : &second[from - first.count()],
                  length, &result[row * length]);
  }
  at.set(std::move(result));
}

/// Sets a result to `element(position)` at each row-major position.
template <typename Element>
void generateFlat(const Execution &at, Element element, unsigned number = 0) {
  const Slot &slot = at.result(number);
  Shaped result = at.create(slot.type, *slot.staticSizes);
  for (int64_t i = 0, count = result.count(); i < count; ++i)
    result[i] = element(i);
  at.set(std::move(result), number);
}

void interleave(Execution &at, InterleaveOp op) {
  generateFlat(at, [&](int64_t i) {
    return at.shaped(i % 2 == 0 ? op.getLhs() : op.getRhs())[i / 2];
  });
}

void deinterleave(Execution &at, DeinterleaveOp op) {
  const Shaped &source = at.shaped(op.getSource());
  for (unsigned half : {0, 1})
    generateFlat(at, [&](int64_t i) { return source[2 * i + half]; }, half);
}

void toElements(Execution &at, ToElementsOp op) {
  for (auto [result, element] : llvm::zip(
           at.instruction.results, at.shaped(op.getSource()).buffer->elements))
    at.scalar(result) = element;
}

void step(Execution &at, StepOp) {
  generateFlat(at, [](int64_t i) { return Scalar::ofInteger(i); });
}

/// Earlier elements are the less significant bits.
void bitCast(Execution &at, BitCastOp op) {
  const Shaped &source = at.shaped(op.getSource());
  generateFlat(at, [&](int64_t i) {
    return bitcastElement(source, i, at.result().type);
  });
}

/// A mask of rank 0 has one bound too.
void setMask(const Execution &at, Indices bounds) {
  at.generate(resultSizes(at), [&](const Shape &indices) {
    bool isSet = bounds.front() > 0;
    for (auto [index, bound] : llvm::zip(indices, bounds))
      isSet &= index < bound;
    return Scalar::ofInteger(isSet);
  });
}

void createMask(Execution &at, CreateMaskOp op) {
  for (const Slot &bound : at.instruction.operands)
    if (at.scalar(bound).state >= ElementState::Uninitialised)
      return setPoison(at);
  setMask(at, at.indices(op.getOperands()));
}

void constantMask(Execution &at, ConstantMaskOp op) {
  setMask(at, op.getMaskDimSizes());
}

} // namespace

void addVectorShapeOps(OpTable &table) {
  table
      .add<broadcast, transpose, shapeCast, extract, insert,
           extractStridedSlice, insertStridedSlice, shuffle, interleave,
           deinterleave, toElements, step, bitCast, createMask, constantMask>();
}

} // namespace shapefuzz::interpreter
