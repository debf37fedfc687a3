// The ops on tensors, and those on memrefs that only rearrange or measure.

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "oracle/prover/encoding/movement.h"

using namespace mlir;

namespace shapefuzz::encoding {
namespace {

Terms pick(TermRange terms, ArrayRef<int64_t> dims) {
  return llvm::map_to_vector<4>(dims, [&](int64_t dim) { return terms[dim]; });
}

void encodeEmpty(Encoder &encoder, tensor::EmptyOp op) {
  encoder.define(op, encoder.words.makeUndefined(
                         sizesOf(encoder, op.getType(), op.getDynamicSizes())));
}

void encodeAllocTensor(Encoder &encoder, bufferization::AllocTensorOp op) {
  if (op.getCopy())
    return encoder.define(op, encoder.get(op.getCopy()));
  encoder.define(op, encoder.words.makeUndefined(
                         sizesOf(encoder, op.getType(), op.getDynamicSizes())));
}

void encodeSplat(Encoder &encoder, tensor::SplatOp op) {
  encoder.define(op, sizesOf(encoder, op.getType(), op.getDynamicSizes()),
                 [&](TermRange) { return encoder.scalar(op.getInput()); });
}

void encodeCast(Encoder &encoder, Operation *op) {
  encoder.define(op->getResult(0), encoder.get(op->getOperand(0)));
}

template <typename Op>
void encodeDim(Encoder &encoder, Op op) {
  Terms sizes = encoder.get(op.getSource()).sizes;
  Term dim = encoder.index(op.getIndex());
  encoder.require(isBelow(dim, encoder.number(sizes.size())),
                  "the dimension does not exist");
  Term result = sizes.empty() ? dim : sizes.back();
  for (auto [position, size] : llvm::enumerate(sizes))
    result = select(isZero(dim - position), size, result);
  encoder.defineScalar(op, Scalar::of(result));
}

void encodeMaterialize(Encoder &encoder,
                       bufferization::MaterializeInDestinationOp op) {
  Array source = encoder.get(op.getSource());
  encoder.requireSameSizes(source.sizes, encoder.get(op.getDest()).sizes);
  encoder.define(op->getResult(0), source);
}

bool givesTensor(bufferization::MaterializeInDestinationOp op, const Policy &) {
  return op->getNumResults() == 1;
}

void encodeRank(Encoder &encoder, Operation *op) {
  Term rank = encoder.number(encoder.get(op->getOperand(0)).rank());
  encoder.defineScalar(op->getResult(0), Scalar::of(rank));
}

template <typename Op>
void encodeExpand(Encoder &encoder, Op op) {
  Array source = encoder.get(op.getSrc());
  Terms sizes = sizesOf(encoder, op.getMixedOutputShape());
  logic::Arena &arena = encoder.words.arena;
  auto groups = op.getReassociationIndices();
  for (auto [size, group] : llvm::zip(source.sizes, groups))
    encoder.require(equal(size, productOf(arena, pick(sizes, group))),
                    "the new sizes do not multiply to the old one");
  if (isStatic(source.sizes) && isStatic(sizes))
    return encoder.define(op, reshape(encoder.words, source, sizes));
  encoder.define(
      op, rearrange(encoder.words, source, sizes, [&](TermRange index) {
        return llvm::map_to_vector<4>(groups, [&](ArrayRef<int64_t> group) {
          return linearize(arena, pick(index, group), pick(sizes, group));
        });
      }));
}

template <typename Op>
void encodeCollapse(Encoder &encoder, Op op) {
  Array source = encoder.get(op.getSrc());
  auto groups = op.getReassociationIndices();
  Terms sizes;
  for (ArrayRef<int64_t> group : groups)
    sizes.push_back(productOf(encoder.words.arena, pick(source.sizes, group)));
  if (source.buffer)
    encoder.words.noteAssumption(
        "Each memref.collapse_shape joins contiguous dimensions.");
  if (isStatic(source.sizes))
    return encoder.define(op, reshape(encoder.words, source, sizes));
  encoder.define(
      op, rearrange(encoder.words, source, sizes, [&](TermRange index) {
        Terms from;
        for (auto [coordinate, group] : llvm::zip(index, groups))
          from.append(delinearize(coordinate, pick(source.sizes, group)));
        from.resize(source.rank(), encoder.number(0));
        return from;
      }));
}

void encodeReshape(Encoder &encoder, tensor::ReshapeOp op) {
  Array source = encoder.get(op.getSource());
  Array shape = encoder.get(op.getShape());
  Terms sizes;
  for (int64_t dim = 0; dim < cast<ShapedType>(op.getType()).getRank(); ++dim) {
    Scalar size = shape.at(encoder.number(dim));
    encoder.require(!size.poison && isNonNegative(size.value),
                    "a size is poison or negative");
    sizes.push_back(size.value);
  }
  logic::Arena &arena = encoder.words.arena;
  encoder.require(
      equal(productOf(arena, sizes), productOf(arena, source.sizes)),
      "the number of elements changes");
  encoder.define(op, reshape(encoder.words, source, sizes));
}

template <typename Op>
void encodeExtractSlice(Encoder &encoder, Op op) {
  Array whole = encoder.get(op.getSource());
  Slice slice = Slice::of(encoder, op, whole, op.getType());
  encoder.define(op, slice.extract(encoder.words, whole));
}

void encodeInsertSlice(Encoder &encoder, tensor::InsertSliceOp op) {
  Array whole = encoder.get(op.getDest());
  Array part = encoder.get(op.getSource());
  Slice slice = Slice::of(encoder, op, whole, op.getSourceType());
  encoder.requireSameSizes(part.sizes, slice.partSizes());
  for (auto [stride, size] : llvm::zip(slice.strides, slice.sizes))
    if (size->range.high <= 1)
      stride = encoder.number(1);
    else if (encoder.role == Role::Before && stride->range.high > 0)
      encoder.assume(isPositive(stride),
                     "The strides of tensor.insert_slice are positive.");
    else if (!encoder.proves(isPositive(stride)))
      return encoder.fail("a stride may not be positive");
  encoder.define(op, slice.insert(part, whole));
}

void encodeExtract(Encoder &encoder, tensor::ExtractOp op) {
  Array source = encoder.get(op.getTensor());
  Terms at = encoder.indices(op.getIndices());
  encoder.require(source.contains(at), "the index is out of bounds");
  encoder.defineScalar(op, source.at(at));
}

void encodeInsert(Encoder &encoder, tensor::InsertOp op) {
  Array array = encoder.get(op.getDest());
  Terms at = encoder.indices(op.getIndices());
  encoder.require(array.contains(at), "the index is out of bounds");
  Term isThere = encoder.number(1);
  for (auto [coordinate, wanted] : llvm::zip(array.index, at))
    isThere = isThere && equal(coordinate, wanted);
  array.element =
      select(isThere, encoder.scalar(op.getScalar()), array.element);
  encoder.define(op, array);
}

/// A balanced tree of choices, so that a long list gives no deep term.
Scalar chooseElement(Encoder &encoder, ValueRange elements, Term position) {
  if (elements.size() <= 1)
    return elements.empty() ? Scalar::undefined(encoder.words.arena)
                            : encoder.scalar(elements.front());
  size_t half = elements.size() / 2;
  return select(
      position < encoder.number(half),
      chooseElement(encoder, elements.take_front(half), position),
      chooseElement(encoder, elements.drop_front(half), position - half));
}

void encodeFromElements(Encoder &encoder, Operation *op) {
  Terms sizes = encoder.staticSizes(op->getResult(0).getType());
  encoder.define(op->getResult(0), sizes, [&](TermRange index) {
    return chooseElement(encoder, op->getOperands(),
                         linearize(encoder.words.arena, index, sizes));
  });
}

/// Makes `array`'s element what `body` yields for its coordinates, wherever
/// `isComputed` holds.
void generate(Encoder &encoder, Block &body, Array &array, Term isComputed) {
  Encoder::Guard guard(encoder, array.hasElements() && isComputed);
  auto arguments = llvm::map_to_vector(array.index, [](Term coordinate) {
    return Vocabulary::makeScalar(Scalar::of(coordinate));
  });
  if (auto yielded = encoder.encodeBody(body, arguments))
    array.element = select(isComputed, yielded->front().element, array.element);
}

void encodeGenerate(Encoder &encoder, tensor::GenerateOp op) {
  Array array = encoder.words.makeUndefined(
      sizesOf(encoder, op.getType(), op.getDynamicExtents()));
  generate(encoder, op.getBody().front(), array, encoder.number(1));
  encoder.define(op, array);
}

void encodePad(Encoder &encoder, tensor::PadOp op) {
  Array source = encoder.get(op.getSource());
  Terms low = encoder.indices(op.getMixedLowPad());
  Terms high = encoder.indices(op.getMixedHighPad());
  Terms sizes;
  for (auto [before, size, after] : llvm::zip(low, source.sizes, high)) {
    sizes.push_back(before + size + after);
    encoder.require(isNonNegative(before) && isNonNegative(after),
                    "the padding is negative");
  }
  Terms from = encoder.words.indexOf(sizes);
  for (auto [coordinate, before] : llvm::zip(from, low))
    coordinate = coordinate - before;
  Array array = encoder.words.makeArray(
      sizes, [&](TermRange) { return source.at(from); });
  generate(encoder, op.getRegion().front(), array, !source.contains(from));
  encoder.define(op, array);
}

template <typename Op>
bool hasScalarBody(Op op, const Policy &policy) {
  return isScalarBody(op->getRegion(0).front(), policy);
}

void encodeConcat(Encoder &encoder, tensor::ConcatOp op) {
  uint64_t dim = op.getDim();
  auto parts = llvm::map_to_vector(op.getInputs(),
                                   [&](Value v) { return encoder.get(v); });
  Terms sizes = parts.front().sizes;
  Term end = encoder.number(0);
  for (const Array &part : parts) {
    sizes[dim] = part.sizes[dim];
    encoder.requireSameSizes(sizes, part.sizes);
    end = end + part.sizes[dim];
  }
  sizes[dim] = end;
  encoder.define(op, sizes, [&](TermRange index) {
    std::optional<Scalar> rest;
    for (const Array &part : llvm::reverse(parts)) {
      Term isBeforeEnd = index[dim] < end;
      end = end - part.sizes[dim];
      Terms from(index);
      from[dim] = index[dim] - end;
      rest = rest ? select(isBeforeEnd, part.at(from), *rest) : part.at(from);
    }
    return *rest;
  });
}

} // namespace

void addTensorOps(OpRules &rules) {
  rules.add(encodeEmpty);
  rules.add(encodeAllocTensor);
  rules.add(encodeMaterialize, givesTensor);
  rules.add(encodeSplat);
  rules.addAll<tensor::CastOp>({encodeCast});
  rules.addAll<tensor::RankOp, memref::RankOp>({encodeRank});
  rules.add(encodeDim<tensor::DimOp>);
  rules.add(encodeDim<memref::DimOp>);
  rules.add(encodeExpand<tensor::ExpandShapeOp>);
  rules.add(encodeExpand<memref::ExpandShapeOp>);
  rules.add(encodeCollapse<tensor::CollapseShapeOp>);
  rules.add(encodeCollapse<memref::CollapseShapeOp>);
  rules.add(encodeReshape);
  rules.add(encodeExtractSlice<tensor::ExtractSliceOp>);
  rules.add(encodeExtractSlice<memref::SubViewOp>);
  rules.add(encodeInsertSlice);
  rules.add(encodeExtract);
  rules.add(encodeInsert);
  rules.addAll<tensor::FromElementsOp, vector::FromElementsOp>(
      {encodeFromElements});
  rules.add(encodeGenerate, hasScalarBody<tensor::GenerateOp>);
  rules.add(encodePad, hasScalarBody<tensor::PadOp>);
  rules.add(encodeConcat);
}

} // namespace shapefuzz::encoding
