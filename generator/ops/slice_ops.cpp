#include "generator/ops/arithmetic.h"
#include "generator/ops/indices.h"
#include "generator/ops/ops.h"
#include "generator/ops/slices.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace shapefuzz {

using namespace mlir;

void Slice::addDim(OpFoldResult offset, OpFoldResult size, OpFoldResult stride,
                   int64_t extent, bool kept) {
  if (kept) {
    keptDims.push_back(sizes.size());
    shape.push_back(extent);
    staticShape.push_back(isa<Value>(size) ? ShapedType::kDynamic : extent);
  }
  offsets.push_back(offset);
  sizes.push_back(size);
  strides.push_back(stride);
}

static OpFoldResult drawOffset(ProgramBuilder &b, int64_t highest) {
  if (b.style.level == ProgramLevel::Any && highest > 0 && b.choose.chance(15))
    return indexUpTo(b, highest);
  return b.mixedSize(b.choose.between(0, highest));
}

Slice drawSlice(ProgramBuilder &b, ArrayRef<int64_t> whole) {
  // Many folds ask for zero offsets or unit strides in all dims at once.
  bool trims = b.choose.chance(20);
  bool shifted = !trims && b.choose.chance(70);
  bool strided = !trims && b.choose.chance(30);
  unsigned dropPercent = trims ? 0 : b.choose.pick({0, 50, 50, 100});
  Slice slice;
  for (int64_t extent : whole) {
    int64_t stride = strided ? b.choose.between(1, 3) : 1;
    int64_t size = (extent - 1) / stride + 1;
    if (b.choose.chance(55))
      size = trims                 ? std::max<int64_t>(size - 1, 1)
             : b.choose.chance(30) ? 1
                                   : b.choose.between(1, size);
    OpFoldResult offset = shifted
                              ? drawOffset(b, extent - 1 - (size - 1) * stride)
                              : b.getIndexAttr(0);
    bool dropped = size == 1 && b.choose.chance(dropPercent);
    OpFoldResult mixedSize = dropped ? b.getIndexAttr(1) : b.mixedSize(size);
    slice.addDim(offset, mixedSize,
                 strided ? b.mixedSize(stride) : b.getIndexAttr(1), size,
                 !dropped);
  }
  return slice;
}

std::pair<Slice, Shape> drawSliceAround(ProgramBuilder &b,
                                        ArrayRef<int64_t> shape,
                                        ArrayRef<int64_t> staticShape) {
  Slice slice;
  Shape whole;
  int64_t growth = 1;
  auto addDim = [&](OpFoldResult size, int64_t extent, bool kept) {
    bool grows = growth < 6 && b.choose.chance(60);
    int64_t stride = grows && b.choose.chance(15) ? 2 : 1;
    int64_t slack = grows ? b.choose.between(1, 3) : 0;
    whole.push_back((extent - 1) * stride + 1 + slack);
    growth *= llvm::divideCeilSigned(whole.back(), extent);
    slice.addDim(drawOffset(b, slack), size, b.getIndexAttr(stride), extent,
                 kept);
  };
  for (size_t dim = 0; dim <= shape.size(); ++dim) {
    if (whole.size() + shape.size() - dim < 8 && b.choose.chance(12))
      addDim(b.getIndexAttr(1), 1, /*kept=*/false);
    if (dim < shape.size())
      addDim(ShapedType::isDynamic(staticShape[dim])
                 ? OpFoldResult(b.dynamicSize(shape[dim]))
                 : b.getIndexAttr(shape[dim]),
             shape[dim], /*kept=*/true);
  }
  return {slice, whole};
}

Value buildExtractSlice(ProgramBuilder &b, Value whole, const Slice &slice) {
  auto type = RankedTensorType::get(slice.staticShape, elementTypeOf(whole));
  return b.shaped(tensor::ExtractSliceOp::create(b, type, whole, slice.offsets,
                                                 slice.sizes, slice.strides),
                  slice.shape);
}

Value buildInsertSlice(ProgramBuilder &b, Value part, Value whole,
                       const Slice &slice) {
  part = b.castTensor(
      part, RankedTensorType::get(slice.staticShape, elementTypeOf(whole)));
  return b.shaped(tensor::InsertSliceOp::create(b, part, whole, slice.offsets,
                                                slice.sizes, slice.strides),
                  b.shapeOf(whole));
}

Value buildPad(ProgramBuilder &b, Value source, ArrayRef<OpFoldResult> low,
               ArrayRef<OpFoldResult> high, ArrayRef<int64_t> resultShape) {
  auto op = tensor::PadOp::create(b, Type(), source, low, high,
                                  /*nofold=*/b.choose.chance(10));
  Block *body = &op.getRegion().emplaceBlock();
  for (size_t dim = 0; dim < low.size(); ++dim)
    body->addArgument(b.getIndexType(), b.getLoc());
  {
    ProgramBuilder::Scope scope(b, body);
    Type type = elementTypeOf(source);
    tensor::YieldOp::create(
        b, b.choose.chance(b.style.indexingBodyPercent / 4)
               ? convert(b, b.choose.pick(body->getArguments()), type)
               : scalarOf(b, type));
  }
  return b.shaped(op, resultShape);
}

void addExtractSlice(ProgramBuilder &b) {
  Value whole = b.pickTensor({.minRank = 1});
  b.offer(buildExtractSlice(b, whole, drawSlice(b, b.shapeOf(whole))));
}

void addInsertSlice(ProgramBuilder &b) {
  if (b.choose.chance(50)) {
    Value part = b.pickTensor({.minRank = 1, .maxElements = 128});
    auto [slice, shape] = drawSliceAround(
        b, b.shapeOf(part), cast<ShapedType>(part.getType()).getShape());
    b.offer(buildInsertSlice(b, part, b.tensorOf(shape, elementTypeOf(part)),
                             slice));
    return;
  }
  Value whole = b.pickTensor({.minRank = 1});
  Slice slice = drawSlice(b, b.shapeOf(whole));
  b.offer(buildInsertSlice(b, b.tensorOf(slice.shape, elementTypeOf(whole)),
                           whole, slice));
}

void addPad(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 1, .maxElements = 256});
  Shape shape = b.shapeOf(source);
  SmallVector<OpFoldResult> low(shape.size(), b.getIndexAttr(0)), high = low;
  int64_t count = b.choose.between(1, std::min<int64_t>(shape.size(), 2));
  for (int64_t dim : b.choose.subset(shape.size(), count)) {
    int64_t before = b.choose.pick({0, 0, 1, 2});
    int64_t after = b.choose.between(0, 3);
    low[dim] = b.mixedSize(before);
    high[dim] = b.mixedSize(after);
    shape[dim] += before + after;
  }
  b.offer(buildPad(b, source, low, high, shape));
}

void addConcat(ProgramBuilder &b) {
  SmallVector<Value> parts = {b.pickTensor({.minRank = 1, .maxElements = 256})};
  Shape shape = b.shapeOf(parts[0]);
  int64_t dim = b.choose.below(shape.size());
  Shape partShape = shape;
  for (int count = b.choose.pick({1, 1, 1, 2, 2, 0}); count > 0; --count) {
    if (b.choose.chance(60))
      partShape[dim] = b.drawSize(partShape[dim] + 1);
    parts.push_back(b.tensorOf(partShape, elementTypeOf(parts[0])));
    shape[dim] += partShape[dim];
  }
  b.choose.shuffle(parts);
  b.offer(b.shaped(tensor::ConcatOp::create(b, dim, parts), shape));
}

} // namespace shapefuzz
