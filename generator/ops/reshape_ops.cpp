#include "generator/ops/ops.h"
#include "generator/ops/reshapes.h"
#include "generator/ops/structured.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace shapefuzz {

using namespace mlir;

constexpr int64_t kMaxRank = 8;

/// At most `limit` sizes whose product is `size`.
static Shape drawFactors(ProgramBuilder &b, int64_t size, int64_t limit,
                         bool mustSplit) {
  Shape factors = {size};
  auto hasRoom = [&] { return int64_t(factors.size()) < limit; };
  for (; hasRoom() &&
         (mustSplit || b.choose.chance(factors.size() == 1 ? 35 : 15));
       mustSplit = false) {
    int64_t factor = b.choose.divisorOf(factors.front());
    factors.front() /= factor;
    factors.push_back(factor);
  }
  while (hasRoom() && b.choose.chance(b.style.unitDimPercent / 2 + 5))
    factors.insert(factors.begin() + b.choose.between(0, factors.size()), 1);
  return factors;
}

Value buildExpand(ProgramBuilder &b, Value source) {
  auto type = cast<ShapedType>(source.getType());
  Shape from = b.shapeOf(source);
  int64_t rank = from.size();
  int64_t surelySplit = b.choose.below(rank);
  Shape shape(rank == 0 ? b.choose.between(1, 3) : 0, 1);
  Shape staticSizes = shape;
  SmallVector<ReassociationIndices> groups;
  for (int64_t dim : llvm::seq(rank)) {
    int64_t first = shape.size();
    Shape factors = drawFactors(
        b, from[dim], kMaxRank - first - (rank - 1 - dim), dim == surelySplit);
    llvm::append_range(shape, factors);
    groups.emplace_back(
        llvm::to_vector(llvm::seq<int64_t>(first, shape.size())));
    // A group has a dynamic size exactly when its source dim does.
    if (type.isDynamicDim(dim)) {
      if (b.choose.chance(30))
        factors = b.hideSizes(factors);
      factors[b.choose.below(factors.size())] = ShapedType::kDynamic;
    }
    llvm::append_range(staticSizes, factors);
  }

  SmallVector<OpFoldResult> sizes;
  for (auto [size, staticSize] : llvm::zip(shape, staticSizes))
    sizes.push_back(ShapedType::isDynamic(staticSize)
                        ? OpFoldResult(b.dynamicSize(size))
                        : b.getIndexAttr(size));
  if (isa<MemRefType>(type))
    return b.shaped(
        memref::ExpandShapeOp::create(b, staticSizes, source, groups, sizes),
        shape);
  return b.shaped(tensor::ExpandShapeOp::create(b, type.clone(staticSizes),
                                                source, groups, sizes),
                  shape);
}

Value buildCollapse(ProgramBuilder &b, Value source,
                    ArrayRef<ReassociationIndices> groups) {
  Shape from = b.shapeOf(source);
  Shape shape;
  for (const ReassociationIndices &group : groups)
    shape.push_back(product(ArrayRef(from).slice(group.front(), group.size())));
  if (isa<MemRefType>(source.getType()))
    return b.shaped(memref::CollapseShapeOp::create(b, source, groups), shape);
  return b.shaped(tensor::CollapseShapeOp::create(b, source, groups), shape);
}

Value buildCollapse(ProgramBuilder &b, Value source) {
  auto type = cast<ShapedType>(source.getType());
  if (type.hasStaticShape() && type.getNumElements() == 1 &&
      b.choose.chance(40))
    return buildCollapse(b, source, {});
  int64_t surelyMerged = b.choose.between(1, type.getRank() - 1);
  SmallVector<ReassociationIndices> groups;
  for (int64_t dim : llvm::seq(type.getRank())) {
    if (dim == 0 || (dim != surelyMerged && !b.choose.chance(40)))
      groups.emplace_back();
    groups.back().push_back(dim);
  }
  return buildCollapse(b, source, groups);
}

void addExpandShape(ProgramBuilder &b) {
  b.offer(buildExpand(b, b.pickTensor({.maxRank = 6})));
}

void addCollapseShape(ProgramBuilder &b) {
  b.offer(buildCollapse(b, b.pickTensor({.minRank = 2})));
}

void addReshapeChain(ProgramBuilder &b) {
  Value value = b.pickTensor();
  bool expands = !b.choose.chance(35);
  for (int count = b.choose.pick({2, 2, 2, 3, 4}); count > 0; --count) {
    size_t rank = b.shapeOf(value).size();
    expands = rank < 2 || (expands && rank < 7);
    value = expands ? buildExpand(b, value) : buildCollapse(b, value);
    b.offer(value);
    if (!b.choose.chance(20))
      expands = !expands;
  }
}

void addReshapeByValue(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 1});
  Shape shape = b.shapeOf(source);
  if (b.choose.chance(50))
    b.choose.shuffle(shape);
  else
    shape = drawFactors(b, product(shape), 4, /*mustSplit=*/true);
  SmallVector<Value> sizes;
  for (int64_t size : shape)
    sizes.push_back(b.dynamicSize(size));
  auto type = RankedTensorType::get(b.hideSizes(shape), elementTypeOf(source));
  b.offer(
      b.shaped(tensor::ReshapeOp::create(
                   b, type, source, tensor::FromElementsOp::create(b, sizes)),
               shape));
}

void addCast(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 1});
  Shape sizes = b.shapeOf(source);
  for (int64_t &size : sizes)
    if (b.choose.chance(40))
      size = ShapedType::kDynamic;
  auto type = RankedTensorType::get(sizes, elementTypeOf(source));
  b.offer(b.shaped(tensor::CastOp::create(b, type, source), b.shapeOf(source)));
}

} // namespace shapefuzz
