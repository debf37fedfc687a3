#include "generator/ops/arithmetic.h"
#include "generator/ops/buffers.h"
#include "generator/ops/indices.h"
#include "generator/ops/ops.h"
#include "generator/ops/vectors.h"
#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace shapefuzz {

using namespace mlir;

namespace {
/// The elements of a tensor or memref that a vector stands for.
struct Window {
  VectorType type;
  AffineMap map;
  SmallVector<Value> indices;
  SmallVector<bool> inBounds;
};
} // namespace

/// The dim of the source that each dim of the vector runs along.
static Shape drawWindowDims(Choices &choose, int64_t rank, int64_t vectorRank) {
  if (choose.chance(25))
    return choose.subset(rank, vectorRank);
  return llvm::to_vector<6>(llvm::seq(rank - vectorRank, rank));
}

/// A window with these sizes along these dims. It starts within the source, and
/// may reach past its end only when it `overhangs` or is larger.
static Window placeWindow(ProgramBuilder &b, Value source,
                          ArrayRef<int64_t> dims, ArrayRef<int64_t> sizes,
                          bool overhangs) {
  Shape shape = b.shapeOf(source);
  Shape starts = shape;
  Window window{VectorType::get(sizes, elementTypeOf(source))};
  SmallVector<AffineExpr> results;
  bool promises = !b.choose.chance(25);
  for (auto [dim, size] : llvm::zip(dims, sizes)) {
    bool fits = size <= shape[dim] && !(overhangs && b.choose.chance(60));
    if (fits)
      starts[dim] -= size - 1;
    window.inBounds.push_back(fits && promises);
    results.push_back(b.getAffineDimExpr(dim));
  }
  if (b.choose.chance(25))
    starts.assign(starts.size(), 1);
  window.indices = indicesWithin(b, starts);
  window.map = AffineMap::get(shape.size(), 0, results, b.getContext());
  return window;
}

static Window drawWindow(ProgramBuilder &b, Value source) {
  Shape shape = b.shapeOf(source);
  int64_t rank = shape.size();
  // Many folds apply only when the vector is the whole source.
  bool whole = rank <= 4 && b.choose.chance(20);
  bool overhangs = !whole && b.choose.chance(35);
  Shape dims = drawWindowDims(
      b.choose, rank,
      whole ? rank : b.choose.between(1, std::min<int64_t>(rank, 3)));
  Shape sizes;
  for (int64_t dim : dims)
    sizes.push_back(whole || b.choose.chance(35)
                        ? shape[dim]
                        : b.choose.between(1, std::min<int64_t>(shape[dim], 6) +
                                                  overhangs));
  return placeWindow(b, source, dims, sizes, overhangs);
}

Value drawMask(ProgramBuilder &b, ArrayRef<int64_t> shape) {
  auto type = VectorType::get(shape, b.getI1Type());
  if (b.choose.chance(25)) {
    Shape sizes;
    for (int64_t size : shape)
      sizes.push_back(b.choose.between(1, size));
    return vector::ConstantMaskOp::create(b, type, sizes);
  }
  SmallVector<Value> sizes;
  for (int64_t size : shape)
    sizes.push_back(b.choose.chance(30) ? b.indexConstant(size)
                                        : indexUpTo(b, size + 1));
  return vector::CreateMaskOp::create(b, type, sizes);
}

/// Builds a transfer with no mask, with a mask operand, in a `vector.mask`, or
/// with both.
static Value buildTransfer(ProgramBuilder &b, const Window &window,
                           function_ref<Operation *(Value mask)> create) {
  Value mask;
  if (b.choose.chance(30))
    mask = drawMask(
        b, vector::inferTransferOpMaskType(window.type, window.map).getShape());
  Operation *op = nullptr;
  if (mask && b.choose.chance(15)) {
    Value own = b.choose.chance(25) ? drawMask(b, b.shapeOf(mask)) : Value();
    op = vector::maskOperation(b, create(own), mask);
  } else {
    op = create(mask);
  }
  return op->getNumResults() == 0 ? Value() : op->getResult(0);
}

static Value buildRead(ProgramBuilder &b, Value source, const Window &window) {
  Value padding = drawConstant(b, elementTypeOf(source));
  return buildTransfer(b, window, [&](Value mask) {
    return vector::TransferReadOp::create(
        b, window.type, source, window.indices, window.map, padding, mask,
        b.getBoolArrayAttr(window.inBounds));
  });
}

static Value buildWrite(ProgramBuilder &b, Value vector, Value target,
                        const Window &window) {
  Value result = buildTransfer(b, window, [&](Value mask) {
    return vector::TransferWriteOp::create(b, vector, target, window.indices,
                                           AffineMapAttr::get(window.map), mask,
                                           b.getBoolArrayAttr(window.inBounds));
  });
  return result ? b.shaped(result, b.shapeOf(target)) : result;
}

/// A tensor or a view of a memref.
static Value pickStorage(ProgramBuilder &b, int64_t minRank) {
  ShapeLimits limits{.minRank = minRank, .maxRank = 5, .maxElements = 128};
  if (b.choose.chance(b.style.bufferPercent))
    return drawView(b, pickBuffer(b, limits), minRank);
  return b.pickTensor(limits);
}

static void offerIfTensor(ProgramBuilder &b, Value written) {
  if (written)
    b.offer(written);
}

void addTransferRead(ProgramBuilder &b) {
  Value source = pickStorage(b, 1);
  Window window = drawWindow(b, source);
  if (window.type.getRank() < 4 && b.choose.chance(12)) {
    int64_t position = b.choose.between(0, window.type.getRank());
    Shape sizes(window.type.getShape());
    sizes.insert(sizes.begin() + position, b.choose.between(1, 3));
    window.type = VectorType::get(sizes, elementTypeOf(source));
    window.map = window.map.insertResult(b.getAffineConstantExpr(0), position);
    window.inBounds.insert(window.inBounds.begin() + position, true);
  }
  b.offer(buildRead(b, source, window));
}

void addTransferWrite(ProgramBuilder &b) {
  Value target = pickStorage(b, 1);
  int64_t rank = b.shapeOf(target).size();
  Value vector = b.findWithin<VectorType>({.minRank = 1, .maxRank = rank});
  if (!vector || b.choose.chance(30)) {
    Window window = drawWindow(b, target);
    offerIfTensor(b, buildWrite(b, vectorOf(b, window.type), target, window));
    return;
  }
  Shape sizes = b.shapeOf(vector);
  Shape dims = drawWindowDims(b.choose, rank, sizes.size());
  Window window = placeWindow(b, target, dims, sizes, b.choose.chance(25));
  offerIfTensor(b, buildWrite(b, convert(b, vector, elementTypeOf(target)),
                              target, window));
}

Value buildTransferUpdate(ProgramBuilder &b, Value target) {
  Window window = drawWindow(b, target);
  SmallVector<Value> operands = {buildRead(b, target, window)};
  if (b.choose.chance(50))
    operands.push_back(vectorOf(b, window.type));
  return buildWrite(b, mix(b, operands, window.type), target, window);
}

/// Another storage of the kind and shape of `like`, or the same.
static Value storageLike(ProgramBuilder &b, Value like) {
  if (isa<TensorType>(like.getType()))
    return b.tensorOf(b.shapeOf(like), elementTypeOf(like));
  return b.choose.chance(30)
             ? like
             : bufferApartFrom(b, like, b.shapeOf(like), elementTypeOf(like));
}

void addTransferCopy(ProgramBuilder &b) {
  Value storage = pickStorage(b, 1);
  Window window = drawWindow(b, storage);
  // Reads and writes take turns, so that each may be forwarded to the next.
  for (int count = b.choose.pick({1, 1, 2, 3}); count > 0; --count) {
    Value vector = buildRead(b, storage, window);
    if (b.choose.chance(30))
      vector = mix(b, vector, window.type);
    if (b.choose.chance(25)) {
      Shape dims = drawWindowDims(b.choose, b.shapeOf(storage).size(),
                                  window.type.getRank());
      window = placeWindow(b, storage, dims, window.type.getShape(),
                           /*overhangs=*/false);
    }
    storage = storageLike(b, storage);
    if (Value written = buildWrite(b, vector, storage, window))
      b.offer(storage = written);
  }
}

void addMaskedLoad(ProgramBuilder &b) {
  // These ops need the last dim to be contiguous, which only a slice can undo.
  Value buffer = pickBuffer(b, {.minRank = 1});
  if (Value view = drawView(b, buffer, 1);
      cast<MemRefType>(view.getType()).isLastDimUnitStride())
    buffer = view;
  Shape starts = b.shapeOf(buffer);
  if (b.choose.chance(15))
    buffer = b.shaped(amdgpu::FatRawBufferCastOp::create(
                          b, buffer, /*validBytes=*/Value(),
                          /*cacheSwizzleStride=*/Value(), /*boundsCheck=*/true,
                          /*resetOffset=*/b.choose.chance(50)),
                      starts);
  int64_t size = b.choose.between(1, std::min<int64_t>(starts.back(), 8));
  starts.back() -= size - 1;
  auto type = VectorType::get(size, elementTypeOf(buffer));
  SmallVector<Value> indices = indicesWithin(b, starts);
  Value mask = drawMask(b, size);
  Value other = vectorOf(b, type);
  auto drawLanes = [&] {
    return b.constant(b.getI32VectorAttr(
        llvm::to_vector_of<int32_t>(b.choose.permutation(size))));
  };
  switch (b.choose.below(8)) {
  case 0:
    return b.offer(
        vector::MaskedLoadOp::create(b, type, buffer, indices, mask, other));
  case 1:
    return b.offer(vector::LoadOp::create(b, type, buffer, indices));
  case 2:
    return b.offer(vector::GatherOp::create(b, type, buffer, indices,
                                            drawLanes(), mask, other));
  case 3:
    vector::MaskedStoreOp::create(b, buffer, indices, mask, other);
    return;
  case 4:
    vector::ScatterOp::create(b, Type(), buffer, indices, drawLanes(), mask,
                              other);
    return;
  case 5:
    return b.offer(
        vector::ExpandLoadOp::create(b, type, buffer, indices, mask, other));
  case 6:
    // The builder that takes no alignment attribute swaps the last two.
    vector::CompressStoreOp::create(b, buffer, indices, mask, other,
                                    IntegerAttr());
    return;
  default:
    vector::StoreOp::create(b, other, buffer, indices);
  }
}

void addAffineVectorAccesses(ProgramBuilder &b) {
  Value buffer = pickBuffer(b, {.minRank = 1});
  Shape shape = b.shapeOf(buffer);
  Type element = elementTypeOf(buffer);
  // They stay in one row and overlap, so that one may be forwarded to the next.
  SmallVector<AffineExpr> row;
  for (int64_t size : llvm::drop_end(shape))
    row.push_back(b.getAffineConstantExpr(b.choose.below(size)));
  for (int count = b.choose.pick({2, 3, 3, 4}); count > 0; --count) {
    int64_t size = b.choose.between(1, std::min<int64_t>(shape.back(), 4));
    SmallVector<AffineExpr> indices = row;
    indices.push_back(b.getAffineConstantExpr(
        b.choose.below(std::min<int64_t>(shape.back() - size + 1, 3))));
    AffineMap map = AffineMap::get(0, 0, indices, b.getContext());
    auto type = VectorType::get(size, element);
    switch (b.choose.below(6)) {
    case 0:
      b.offer(affine::AffineLoadOp::create(b, buffer, map, ValueRange()));
      break;
    case 1:
      affine::AffineStoreOp::create(b, scalarOf(b, element), buffer, map,
                                    ValueRange());
      break;
    case 2:
    case 3:
      b.offer(affine::AffineVectorLoadOp::create(b, type, buffer, map,
                                                 ValueRange()));
      break;
    default:
      affine::AffineVectorStoreOp::create(b, vectorOf(b, type), buffer, map,
                                          ValueRange());
    }
  }
}

} // namespace shapefuzz
