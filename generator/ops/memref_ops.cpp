#include "generator/ops/arithmetic.h"
#include "generator/ops/buffers.h"
#include "generator/ops/indices.h"
#include "generator/ops/ops.h"
#include "generator/ops/reshapes.h"
#include "generator/ops/slices.h"
#include "generator/ops/structured.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace shapefuzz {

using namespace mlir;

static Value addBufferArgument(ProgramBuilder &b, ArrayRef<int64_t> shape,
                               Type elementType) {
  return b.addArgument(MemRefType::get(b.hideSizes(shape), elementType), shape);
}

Value pickBuffer(ProgramBuilder &b, ShapeLimits limits) {
  if (Value found = b.findWithin<MemRefType>(limits))
    return found;
  limits.maxRank = std::clamp<int64_t>(4, limits.minRank, limits.maxRank);
  Shape shape = b.drawShape(limits);
  return addBufferArgument(b, shape, b.drawElementType());
}

/// Null when the type could not tell which unit dims were dropped: among those
/// of one stride, MLIR takes it to be the first.
static Value buildSubView(ProgramBuilder &b, Value source, const Slice &slice) {
  MemRefType full = memref::SubViewOp::inferResultType(
      cast<MemRefType>(source.getType()), slice.offsets, slice.sizes,
      slice.strides);
  auto [strides, offset] = full.getStridesAndOffset();
  Shape kept;
  for (auto [dim, size] : llvm::zip(slice.keptDims, slice.staticShape)) {
    kept.push_back(strides[dim]);
    for (int64_t later : llvm::seq<int64_t>(dim + 1, strides.size()))
      if (size == 1 && strides[later] == strides[dim] &&
          !llvm::is_contained(slice.keptDims, later))
        return {};
  }
  auto type =
      MemRefType::get(slice.staticShape, full.getElementType(),
                      StridedLayoutAttr::get(b.getContext(), offset, kept));
  return b.shaped(memref::SubViewOp::create(b, type, source, slice.offsets,
                                            slice.sizes, slice.strides),
                  slice.shape);
}

static Value buildTranspose(ProgramBuilder &b, Value source) {
  Shape shape = b.shapeOf(source);
  Shape order = b.choose.permutation(shape.size());
  applyPermutationToVector(shape, order);
  auto map =
      AffineMapAttr::get(AffineMap::getPermutationMap(order, b.getContext()));
  return b.shaped(memref::TransposeOp::create(b, source, map), shape);
}

static Value drawOneView(ProgramBuilder &b, Value source) {
  auto type = cast<MemRefType>(source.getType());
  // With dynamic strides, the type does not show that dims may be merged.
  bool contiguous = type.getLayout().isIdentity();
  switch (b.choose.below(8)) {
  case 0:
  case 1:
  case 2:
    return type.getRank() < 5 ? buildExpand(b, source) : source;
  case 3:
    return contiguous && type.getRank() > 1 ? buildCollapse(b, source) : source;
  case 4:
    if (type.getRank() > 1 && b.choose.chance(50))
      return buildTranspose(b, source);
    return b.shaped(memref::CastOp::create(
                        b, type.clone(b.hideSizes(b.shapeOf(source))), source),
                    b.shapeOf(source));
  default:
    return type.getRank() > 0
               ? buildSubView(b, source, drawSlice(b, b.shapeOf(source)))
               : source;
  }
}

Value drawView(ProgramBuilder &b, Value buffer, int64_t minRank) {
  for (int count = b.choose.pick({0, 0, 1, 1, 1, 2, 3}); count > 0; --count) {
    Value view = drawOneView(b, buffer);
    if (view && int64_t(b.shapeOf(view).size()) >= minRank)
      buffer = view;
  }
  return buffer;
}

static Value bufferUnder(Value view) {
  while (isa_and_present<ViewLikeOpInterface, memref::TransposeOp>(
      view.getDefiningOp()))
    view = view.getDefiningOp()->getOperand(0);
  return view;
}

Value bufferApartFrom(ProgramBuilder &b, Value other, ArrayRef<int64_t> shape,
                      Type elementType) {
  Value found = b.find([&](Value value) {
    return isa<MemRefType>(value.getType()) && value != bufferUnder(other) &&
           elementTypeOf(value) == elementType && b.shapeOf(value) == shape;
  });
  if (found)
    return found;
  if (!shape.empty() && b.choose.chance(30)) {
    auto [slice, whole] = drawSliceAround(b, shape, shape);
    found = buildSubView(b, addBufferArgument(b, whole, elementType), slice);
  }
  return found ? found : addBufferArgument(b, shape, elementType);
}

void addAlloc(ProgramBuilder &b) {
  Value like = pickBuffer(b);
  Shape shape = b.shapeOf(like);
  Value buffer = b.shaped(
      memref::AllocOp::create(b, b.mixedSizesOf(like), elementTypeOf(like)),
      shape);
  if (b.choose.chance(50))
    memref::CopyOp::create(b, like, buffer);
  else
    buildNamed(b, "linalg.fill", scalarOf(b, elementTypeOf(like)), buffer);
  b.offer(buffer);
}

void addGlobal(ProgramBuilder &b) {
  Shape shape = b.drawShape({.maxRank = 3, .maxElements = 24});
  auto type = MemRefType::get(shape, b.drawElementType());
  SmallVector<Attribute> elements;
  for (int64_t count = product(shape); count > 0; --count)
    elements.push_back(
        numberAttr(type.getElementType(), b.choose.between(-9, 9)));
  bool isConstant = b.choose.chance(30);
  Block *module = b.getBlock()->getParentOp()->getBlock();
  std::string name = "global" + std::to_string(module->getOperations().size());
  OpBuilder top = OpBuilder::atBlockBegin(module);
  memref::GlobalOp::create(
      top, b.getLoc(), name, b.getStringAttr("private"), type,
      DenseElementsAttr::get(
          RankedTensorType::get(shape, type.getElementType()), elements),
      isConstant, /*alignment=*/nullptr);
  if (!isConstant)
    b.offer(memref::GetGlobalOp::create(b, type, name));
  // A second name for the same memory.
  Value other = memref::GetGlobalOp::create(b, type, name);
  if (!isConstant && b.choose.chance(50))
    memref::StoreOp::create(b, scalarOf(b, type.getElementType()), other,
                            indicesWithin(b, shape));
  b.offer(memref::LoadOp::create(b, other, indicesWithin(b, shape)));
}

void addLoad(ProgramBuilder &b) {
  Value view = drawView(b, pickBuffer(b));
  b.offer(memref::LoadOp::create(b, view, indicesWithin(b, b.shapeOf(view))));
}

void addStore(ProgramBuilder &b) {
  Value view = drawView(b, pickBuffer(b));
  Value scalar = scalarOf(b, elementTypeOf(view));
  memref::StoreOp::create(b, scalar, view, indicesWithin(b, b.shapeOf(view)));
}

void addBufferCopy(ProgramBuilder &b) {
  Value source = drawView(b, pickBuffer(b));
  Value target =
      bufferApartFrom(b, source, b.shapeOf(source), elementTypeOf(source));
  if (b.choose.chance(50))
    std::swap(source, target);
  if (b.choose.chance(40))
    buildNamed(b, "linalg.copy", source, target);
  else
    memref::CopyOp::create(b, source, target);
}

void addBufferGeneric(ProgramBuilder &b) {
  Value source = drawView(b, pickBuffer(b));
  Shape loops = b.shapeOf(source);
  int64_t rank = loops.size();
  bool reduces = rank > 0 && b.choose.chance(40);
  Shape used = b.choose.subset(rank, reduces ? rank - 1 : rank);
  AffineMap identity = b.getMultiDimIdentityMap(rank);
  AffineMap initMap =
      identity.getSubMap(SmallVector<unsigned>(used.begin(), used.end()));
  Type type = elementTypeOf(source);
  Value init = bufferApartFrom(b, source, shapeUnder(initMap, loops), type);
  buildGeneric(b, {{source}, {init}, {identity, initMap}},
               [&](ArrayRef<Value> scalars) -> SmallVector<Value> {
                 if (!reduces)
                   return {mix(b, scalars.drop_back(b.choose.below(2)), type)};
                 return {
                     combine(b, drawCombiner(b, type), scalars[0], scalars[1])};
               });
}

} // namespace shapefuzz
