#include "generator/ops/operands.h"

#include "generator/ops/arithmetic.h"
#include "generator/ops/reshapes.h"
#include "generator/ops/slices.h"
#include "generator/ops/structured.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace shapefuzz {

using namespace mlir;

/// A copy of a tensor whose dims are `used` among those of the result.
static Value buildCopyOf(ProgramBuilder &b, ArrayRef<int64_t> used,
                         Type sourceType, ArrayRef<int64_t> shape, Type type) {
  AffineMap map = mapOnto(b, shape.size(), used);
  Structure structure{{b.tensorOf(shapeUnder(map, shape), sourceType)},
                      {b.emptyTensor(shape, type)},
                      {map, b.getMultiDimIdentityMap(shape.size())}};
  return buildGeneric(b, structure,
                      [&](ArrayRef<Value> scalars) {
                        bool isUnsigned =
                            sourceType != type && b.choose.chance(25);
                        return SmallVector<Value>{
                            (isUnsigned ? convertUnsigned
                                        : convert)(b, scalars[0], type)};
                      })
      .front();
}

static Value buildBroadcast(ProgramBuilder &b, ArrayRef<int64_t> shape,
                            Type type) {
  Shape used = b.choose.subset(shape.size(), b.choose.below(shape.size()));
  llvm::sort(used);
  return buildCopyOf(b, used, type, shape, type);
}

static Value buildTransposed(ProgramBuilder &b, ArrayRef<int64_t> shape,
                             Type type) {
  return buildCopyOf(b, b.choose.permutation(shape.size()), type, shape, type);
}

static Value buildWidened(ProgramBuilder &b, ArrayRef<int64_t> shape,
                          Type type) {
  return buildCopyOf(b, firstLoops(shape.size()), drawNarrower(b, type), shape,
                     type);
}

static Value buildMixed(ProgramBuilder &b, ArrayRef<int64_t> shape, Type type) {
  Value source = b.tensorOf(shape, type);
  return buildElementwise(b, source, b.emptyTensor(shape, type),
                          /*readsInit=*/false);
}

/// Groups of one dim each, but for `first`, which has the next dim too.
static SmallVector<ReassociationIndices> pairing(int64_t groups,
                                                 int64_t first) {
  SmallVector<ReassociationIndices> result;
  for (int64_t group : llvm::seq(groups))
    result.push_back({group > first ? group + 1 : group});
  result[first].push_back(first + 1);
  return result;
}

static Value buildCollapsed(ProgramBuilder &b, ArrayRef<int64_t> shape,
                            Type type) {
  int64_t dim = b.choose.below(shape.size());
  Shape split(shape);
  int64_t factor = b.choose.divisorOf(shape[dim]);
  split[dim] /= factor;
  split.insert(split.begin() + dim, factor);
  return buildCollapse(b, b.tensorOf(split, type), pairing(shape.size(), dim));
}

static Value buildExpanded(ProgramBuilder &b, ArrayRef<int64_t> shape,
                           Type type) {
  if (shape.size() < 2)
    return buildCollapsed(b, shape, type);
  int64_t dim = b.choose.below(shape.size() - 1);
  Shape merged(shape);
  merged[dim] *= merged[dim + 1];
  merged.erase(merged.begin() + dim + 1);
  Value source = b.castTensor(b.tensorOf(merged, type),
                              RankedTensorType::get(merged, type));
  return tensor::ExpandShapeOp::create(b, RankedTensorType::get(shape, type),
                                       source, pairing(merged.size(), dim));
}

static Value buildSliced(ProgramBuilder &b, ArrayRef<int64_t> shape,
                         Type type) {
  auto [slice, whole] = drawSliceAround(b, shape, shape);
  return buildExtractSlice(b, b.tensorOf(whole, type), slice);
}

static Value buildPadded(ProgramBuilder &b, ArrayRef<int64_t> shape,
                         Type type) {
  Shape inner(shape);
  SmallVector<OpFoldResult> low, high;
  auto takeBorder = [&](int64_t &size, bool pads) {
    int64_t width =
        pads ? std::min<int64_t>(b.choose.pick({1, 1, 0, 2}), size - 1) : 0;
    size -= width;
    return b.getIndexAttr(width);
  };
  for (int64_t &size : inner) {
    bool pads = !b.choose.chance(50);
    low.push_back(takeBorder(size, pads));
    high.push_back(takeBorder(size, pads));
  }
  return buildPad(b, b.tensorOf(inner, type), low, high, shape);
}

static Value buildSplat(ProgramBuilder &b, ArrayRef<int64_t> shape, Type type) {
  return b.constant(numberAttr(RankedTensorType::get(shape, type),
                               b.choose.pick({0, 1, 2, -1})));
}

Value buildIota(ProgramBuilder &b, ArrayRef<int64_t> shape, Type elementType) {
  Structure structure{{},
                      {b.emptyTensor(shape, elementType)},
                      {b.getMultiDimIdentityMap(shape.size())}};
  return buildGeneric(
             b, structure,
             [&](ArrayRef<Value>) {
               SmallVector<Value> indices;
               int64_t count = shape.size() > 1 && b.choose.chance(40) ? 2 : 1;
               for (int64_t loop : b.choose.subset(shape.size(), count))
                 indices.push_back(linalg::IndexOp::create(b, loop));
               return SmallVector<Value>{mix(b, indices, elementType)};
             })
      .front();
}

Value operandOf(ProgramBuilder &b, ArrayRef<int64_t> shape, Type elementType) {
  struct Producer {
    Value (*build)(ProgramBuilder &, ArrayRef<int64_t>, Type);
    unsigned weight;
  };
  static constexpr Producer kProducers[] = {
      {buildMixed, 4},   {buildBroadcast, 5}, {buildTransposed, 4},
      {buildWidened, 3}, {buildCollapsed, 2}, {buildExpanded, 2},
      {buildSliced, 2},  {buildPadded, 3},    {buildIota, 1},
      {buildSplat, 1}};
  if (shape.empty() || !b.choose.chance(b.style.computedOperandPercent))
    return b.tensorOf(shape, elementType);
  Value operand =
      b.choose.pickWeighted(kProducers).build(b, shape, elementType);
  b.offer(operand);
  return operand;
}

} // namespace shapefuzz
