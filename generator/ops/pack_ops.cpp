#include "generator/ops/arithmetic.h"
#include "generator/ops/ops.h"
#include "generator/ops/structured.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace shapefuzz {

using namespace mlir;

constexpr unsigned kPartialTileIdiomPercent = 25;

namespace {
struct Packing {
  Shape innerDims;
  /// Empty for the identity.
  Shape outerOrder;
};
} // namespace

static Packing drawPacking(Choices &choose, int64_t rank, int64_t tiles) {
  Packing packing{choose.subset(rank, tiles)};
  if (!choose.chance(40))
    llvm::sort(packing.innerDims);
  if (choose.chance(35))
    packing.outerOrder = choose.permutation(rank);
  return packing;
}

void addPack(ProgramBuilder &b) {
  // A pad before a pack, and a slice after an unpack, are how compilers spell
  // partial tiles, and have folds of their own.
  if (b.choose.chance(kPartialTileIdiomPercent))
    addPad(b);
  Value source = b.pickTensor({.minRank = 1, .maxRank = 5, .maxElements = 256});
  auto sourceType = cast<RankedTensorType>(source.getType());
  Shape shape = b.shapeOf(source);
  int64_t rank = shape.size();
  Packing packing = drawPacking(
      b.choose, rank, b.choose.between(1, std::min<int64_t>(rank, 3)));

  bool pads = b.choose.chance(45);
  Shape tiles, staticTiles;
  SmallVector<OpFoldResult> mixedTiles;
  for (int64_t dim : packing.innerDims) {
    int64_t limit = std::min<int64_t>(shape[dim] + 1, 8);
    tiles.push_back(pads ? b.choose.between(1, limit)
                         : b.choose.divisorOf(shape[dim]));
    mixedTiles.push_back(b.choose.chance(30) ? b.mixedSize(tiles.back())
                                             : b.getIndexAttr(tiles.back()));
    staticTiles.push_back(isa<Value>(mixedTiles.back()) ? ShapedType::kDynamic
                                                        : tiles.back());
    shape[dim] = llvm::divideCeilSigned(shape[dim], tiles.back());
  }
  if (!packing.outerOrder.empty())
    applyPermutationToVector(shape, packing.outerOrder);
  llvm::append_range(shape, tiles);

  RankedTensorType type = linalg::PackOp::inferPackedType(
      sourceType, staticTiles, packing.innerDims, packing.outerOrder);
  Value init = tensor::EmptyOp::create(b, type, b.dynamicSizesOf(type, shape));
  std::optional<Value> padding;
  if (pads)
    padding = scalarOf(b, sourceType.getElementType());
  auto op = linalg::PackOp::create(b, source, init, packing.innerDims,
                                   mixedTiles, padding, packing.outerOrder);
  b.offer(b.shaped(op->getResult(0), shape));
}

/// The pack that made `value`, perhaps through ops that keep the shape.
static linalg::PackOp findPack(ProgramBuilder &b, Value value) {
  while (auto op = value.getDefiningOp<linalg::LinalgOp>()) {
    if (b.shapeOf(op->getOperand(0)) != b.shapeOf(value))
      return {};
    value = op->getOperand(0);
  }
  return value.getDefiningOp<linalg::PackOp>();
}

void addUnpack(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 2});
  Shape packed = b.shapeOf(source);
  int64_t packedRank = packed.size();
  linalg::PackOp pack = findPack(b, source);
  Packing packing;
  if (pack && !b.choose.chance(25)) {
    packing = {Shape(pack.getInnerDimsPos()), Shape(pack.getOuterDimsPerm())};
  } else {
    int64_t tiles = b.choose.between(1, packedRank / 2);
    packing = drawPacking(b.choose, packedRank - tiles, tiles);
  }

  int64_t rank = packedRank - packing.innerDims.size();
  Shape shape(ArrayRef(packed).take_front(rank));
  if (!packing.outerOrder.empty())
    applyPermutationToVector(shape,
                             invertPermutationVector(packing.outerOrder));
  bool trims = b.choose.chance(40);
  for (auto [dim, tile] :
       llvm::zip(packing.innerDims, llvm::drop_begin(packed, rank)))
    shape[dim] = shape[dim] * tile - (trims ? b.choose.below(tile) : 0);

  SmallVector<OpFoldResult> sizes = b.mixedSizesOf(source);
  auto op = linalg::UnPackOp::create(
      b, source, b.destination(shape, elementTypeOf(source)), packing.innerDims,
      ArrayRef(sizes).drop_front(rank), packing.outerOrder);
  b.offer(b.shaped(op->getResult(0), shape));
  if (b.choose.chance(kPartialTileIdiomPercent))
    addExtractSlice(b);
}

} // namespace shapefuzz
