#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "oracle/prover/encoding/movement.h"

using namespace mlir;

namespace shapefuzz::encoding {
namespace {

void encodeBroadcast(Encoder &encoder, vector::BroadcastOp op) {
  Array source = encoder.get(op.getSource());
  // A dimension of size 1 has no variable, so its coordinate is ignored.
  encoder.define(op, encoder.staticSizes(op.getType()), [&](TermRange index) {
    return source.at(index.take_back(source.rank()));
  });
}

void encodeShapeCast(Encoder &encoder, vector::ShapeCastOp op) {
  encoder.define(op, reshape(encoder.words, encoder.get(op.getSource()),
                             encoder.staticSizes(op.getType())));
}

void encodeTranspose(Encoder &encoder, vector::TransposeOp op) {
  encoder.define(op, transpose(encoder.words, encoder.get(op.getVector()),
                               op.getPermutation()));
}

/// The leading coordinates that `vector.extract` or `insert` names. Outside the
/// vector they give poison.
struct Position {
  Position(Encoder &encoder, ArrayRef<OpFoldResult> mixed, const Array &vector)
      : poison(encoder.number(0)) {
    for (auto [coordinate, size] : llvm::zip(mixed, vector.sizes)) {
      auto value = dyn_cast<Value>(coordinate);
      Scalar at =
          value ? encoder.scalar(value) : Scalar::of(encoder.index(coordinate));
      poison = poison || at.poison || !isBelow(at.value, size);
      coordinates.push_back(at.value);
    }
  }

  Terms coordinates;
  Term poison;
};

void encodeExtract(Encoder &encoder, vector::ExtractOp op) {
  Array source = encoder.get(op.getSource());
  Position position(encoder, op.getMixedPosition(), source);
  encoder.define(op, encoder.staticSizes(op.getType()), [&](TermRange index) {
    Terms from = position.coordinates;
    llvm::append_range(from, index);
    Scalar element = source.at(from);
    return Scalar{element.value, element.poison || position.poison};
  });
}

void encodeInsert(Encoder &encoder, vector::InsertOp op) {
  Array result = encoder.get(op.getDest());
  Position position(encoder, op.getMixedPosition(), result);
  TermRange rest = result.index;
  Term isThere = encoder.number(1);
  for (Term coordinate : position.coordinates)
    isThere = isThere && equal(rest.consume_front(), coordinate);
  result.element = select(isThere, encoder.get(op.getValueToStore()).at(rest),
                          result.element);
  result.element.poison = result.element.poison || position.poison;
  encoder.define(op, result);
}

Slice unitSlice(Encoder &encoder, ArrayAttr offsets, size_t rank,
                TermRange partSizes) {
  Term one = encoder.number(1);
  Slice slice{encoder.numbers(getI64SubArray(offsets)),
              Terms(rank - partSizes.size(), one), Terms(rank, one)};
  slice.offsets.resize(rank, encoder.number(0));
  slice.isDropped.assign(slice.sizes.size(), true);
  slice.isDropped.resize(rank, false);
  llvm::append_range(slice.sizes, partSizes);
  return slice;
}

void encodeExtractStrided(Encoder &encoder, vector::ExtractStridedSliceOp op) {
  Array whole = encoder.get(op->getOperand(0));
  Slice slice = unitSlice(encoder, op.getOffsets(), whole.rank(),
                          encoder.staticSizes(op.getType()));
  encoder.define(op, slice.extract(encoder.words, whole));
}

void encodeInsertStrided(Encoder &encoder, vector::InsertStridedSliceOp op) {
  Array whole = encoder.get(op.getDest());
  Array part = encoder.get(op.getValueToStore());
  Slice slice = unitSlice(encoder, op.getOffsets(), whole.rank(), part.sizes);
  encoder.define(op, slice.insert(part, whole));
}

void encodeToElements(Encoder &encoder, vector::ToElementsOp op) {
  Array source = encoder.get(op.getSource());
  for (auto [position, result] : llvm::enumerate(op.getResults()))
    encoder.defineScalar(
        result, source.at(delinearize(encoder.number(position), source.sizes)));
}

void encodeStep(Encoder &encoder, vector::StepOp op) {
  encoder.define(op, encoder.staticSizes(op.getType()),
                 [](TermRange index) { return Scalar::of(index[0]); });
}

void defineMask(Encoder &encoder, Value mask, ArrayRef<Scalar> ends) {
  encoder.define(mask, encoder.staticSizes(mask.getType()), [&](TermRange at) {
    Scalar bit = Scalar::of(encoder.number(1));
    for (auto [dim, end] : llvm::enumerate(ends)) {
      Term coordinate = at.empty() ? encoder.number(0) : at[dim];
      bit = {bit.value && coordinate < end.value, bit.poison || end.poison};
    }
    return bit;
  });
}

void encodeCreateMask(Encoder &encoder, vector::CreateMaskOp op) {
  defineMask(encoder, op, llvm::map_to_vector(op->getOperands(), [&](Value v) {
               return encoder.scalar(v);
             }));
}

void encodeConstantMask(Encoder &encoder, vector::ConstantMaskOp op) {
  defineMask(
      encoder, op,
      llvm::map_to_vector(encoder.numbers(op.getMaskDimSizes()), Scalar::of));
}

void encodeShuffle(Encoder &encoder, vector::ShuffleOp op) {
  Array first = encoder.get(op.getV1());
  Array second = encoder.get(op.getV2());
  Term count = first.rank() == 0 ? encoder.number(1) : first.sizes[0];
  encoder.define(op, encoder.staticSizes(op.getType()), [&](TermRange index) {
    Terms from(index);
    Term chosen = from[0] = encoder.words.arena.lookup(
        std::vector<Int>(op.getMask().begin(), op.getMask().end()), index[0]);
    Scalar left = first.at(from);
    from[0] = chosen - count;
    Scalar element = select(chosen < count, left, second.at(from));
    return Scalar{element.value, element.poison || !isNonNegative(chosen)};
  });
}

void encodeInterleave(Encoder &encoder, vector::InterleaveOp op) {
  encoder.define(op, encoder.staticSizes(op.getType()), [&](TermRange index) {
    Terms from(index);
    from.back() = floorDiv(index.back(), encoder.number(2));
    return select(isZero(floorMod(index.back(), encoder.number(2))),
                  encoder.get(op.getLhs()).at(from),
                  encoder.get(op.getRhs()).at(from));
  });
}

void encodeDeinterleave(Encoder &encoder, vector::DeinterleaveOp op) {
  for (OpResult result : op.getResults())
    encoder.define(result, encoder.staticSizes(result.getType()),
                   [&](TermRange index) {
                     Terms from(index);
                     from.back() = index.back() * 2 + result.getResultNumber();
                     return encoder.get(op.getSource()).at(from);
                   });
}

/// A `vector.transfer_read` or `transfer_write`, seen from the vector's side.
struct Transfer {
  Transfer(Encoder &encoder, VectorTransferOpInterface op, Value mask);

  Array base;
  Terms start;
  /// Whether the lane's element is moved.
  Array lanes;
  /// Where in the base that element is.
  Terms position;
  /// For each dimension of the vector, that of the base; none for a broadcast.
  SmallVector<std::optional<unsigned>> baseDims;
};

Transfer::Transfer(Encoder &encoder, VectorTransferOpInterface op, Value mask)
    : base(encoder.get(op.getBase())), start(encoder.indices(op.getIndices())),
      lanes(
          encoder.words.makeUndefined(encoder.staticSizes(op.getVectorType()))),
      position(start) {
  Term isMoved = encoder.number(1);
  Term keepsPromise = encoder.number(1);
  // A mask has the dimensions of the base that are moved, in the base's order.
  std::map<unsigned, Term> maskIndex;
  for (auto [dim, expr] :
       llvm::enumerate(op.getPermutationMap().getResults())) {
    auto named = dyn_cast<AffineDimExpr>(expr);
    baseDims.emplace_back();
    if (!named)
      continue;
    unsigned at = *(baseDims.back() = named.getPosition());
    position[at] = position[at] + lanes.index[dim];
    maskIndex[at] = lanes.index[dim];
    Term &condition = op.isDimInBounds(dim) ? keepsPromise : isMoved;
    condition = condition && position[at] < base.sizes[at];
  }
  Term isOn = encoder.number(1);
  for (Value each : {mask, op.getMask()})
    if (each) {
      Scalar bit =
          encoder.get(each).at(Terms(llvm::make_second_range(maskIndex)));
      encoder.require(!bit.poison, "its mask is poison");
      isOn = isOn && bit.value;
    }
  isMoved = isMoved && isOn;
  // Only a mask excuses a lane from `in_bounds`, and no other dimension does.
  if (op.hasOutOfBoundsDim())
    encoder.require(!isOn || keepsPromise, "it is out of bounds");
  lanes.element = Scalar::of(isMoved);
  // The documentation lets no mask excuse a dimension that the vector lacks.
  for (auto [dim, index] : llvm::enumerate(start))
    if (!maskIndex.contains(dim))
      encoder.require(encoder.number(0) <= index && index < base.sizes[dim],
                      "it is out of bounds");
  Encoder::Guard guard(encoder, isMoved);
  encoder.require(base.contains(position), "it is out of bounds");
}

void encodeTransfer(Encoder &encoder, VectorTransferOpInterface op, Value mask,
                    ValueRange results) {
  Transfer transfer(encoder, op, mask);
  std::optional<Array> contents = contentsOf(encoder, transfer.base);
  if (!contents)
    return;
  if (auto read = dyn_cast<vector::TransferReadOp>(*op)) {
    Array result = transfer.lanes;
    result.element =
        select(result.element.value, contents->at(transfer.position),
               encoder.scalar(read.getPadding()));
    return encoder.define(results[0], result);
  }
  Terms lane;
  Term isHit = encoder.number(1);
  for (std::optional<unsigned> dim : transfer.baseDims)
    lane.push_back(contents->index[*dim] - transfer.start[*dim]);
  for (auto [dim, coordinate] : llvm::enumerate(contents->index))
    if (!llvm::is_contained(transfer.baseDims, dim))
      isHit = isHit && equal(coordinate, transfer.start[dim]);
  isHit =
      isHit && transfer.lanes.contains(lane) && transfer.lanes.at(lane).value;
  contents->element =
      select(isHit, encoder.get(op.getVector()).at(lane), contents->element);
  if (transfer.base.buffer)
    writeThrough(encoder, transfer.base, *contents);
  else
    encoder.define(results[0], *contents);
}

void encodePlainTransfer(Encoder &encoder, VectorTransferOpInterface op) {
  encodeTransfer(encoder, op, {}, op->getResults());
}

bool isEncodedTransfer(VectorTransferOpInterface op, const Policy &policy) {
  ShapedType base = op.getShapedType();
  return (policy.followsMemory || isa<TensorType>(base)) &&
         encodedElementOf(base) && encodedElementOf(op.getVectorType()) &&
         base.getElementType() == op.getVectorType().getElementType();
}

void encodeMasked(Encoder &encoder, vector::MaskOp op) {
  if (encoder.enter(op.getMaskableOp()))
    encodeTransfer(encoder, cast<VectorTransferOpInterface>(op.getMaskableOp()),
                   op.getMask(), op.getResults());
}

bool masksTransfer(vector::MaskOp op, const Policy &policy) {
  Operation *masked = op.getMaskableOp();
  return isa_and_present<vector::TransferReadOp, vector::TransferWriteOp>(
             masked) &&
         !op.getPassthru() &&
         isEncodedTransfer(cast<VectorTransferOpInterface>(masked), policy);
}

} // namespace

void addVectorOps(OpRules &rules) {
  rules.add(encodeBroadcast);
  rules.add(encodeShapeCast);
  rules.add(encodeTranspose);
  rules.add(encodeExtract);
  rules.add(encodeInsert);
  rules.add(encodeExtractStrided);
  rules.add(encodeInsertStrided);
  rules.add(encodeToElements);
  rules.add(encodeStep);
  rules.add(encodeCreateMask);
  rules.add(encodeConstantMask);
  rules.add(encodeShuffle);
  rules.add(encodeInterleave);
  rules.add(encodeDeinterleave);
  rules.addAll<vector::TransferReadOp, vector::TransferWriteOp>(
      OpRules::wrap(encodePlainTransfer, isEncodedTransfer));
  rules.add(encodeMasked, masksTransfer);
}

} // namespace shapefuzz::encoding
