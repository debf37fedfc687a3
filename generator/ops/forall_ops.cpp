#include "generator/ops/ops.h"
#include "generator/ops/reshapes.h"
#include "generator/ops/slices.h"
#include "generator/ops/structured.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace shapefuzz {

using namespace mlir;

namespace {
/// One loop of a forall, which steps through one dim of its outputs.
struct TileLoop {
  int64_t dim = 0;
  int64_t tile = 1;
  /// The tiles from `first` up to `end` are visited.
  int64_t first = 0;
  int64_t end = 1;
  /// The induction variable counts tiles, and not elements.
  bool countsTiles = false;
};
} // namespace

static TileLoop drawTileLoop(ProgramBuilder &b, int64_t dim, int64_t extent,
                             bool uneven) {
  TileLoop loop{dim};
  loop.tile = uneven ? b.choose.between(1, extent)
                     : extent / b.choose.divisorOf(extent);
  loop.end = llvm::divideCeilSigned(extent, loop.tile);
  if (b.choose.chance(20)) {
    loop.first = b.choose.below(loop.end);
    loop.end = loop.first + b.choose.pick({1, 1, 1, 0});
  }
  loop.countsTiles = b.choose.chance(50);
  return loop;
}

static Slice buildTile(ProgramBuilder &b, ArrayRef<TileLoop> loops,
                       ValueRange ivs, ArrayRef<int64_t> shape,
                       bool dropsUnits) {
  AffineExpr d0 = b.getAffineDimExpr(0);
  Slice tile;
  for (auto [dim, extent] : llvm::enumerate(shape)) {
    const TileLoop *loop = llvm::find_if(
        loops, [&](const TileLoop &each) { return each.dim == int64_t(dim); });
    OpFoldResult offset = b.getIndexAttr(0);
    int64_t largest = loop == loops.end() ? extent : loop->tile;
    OpFoldResult size = b.getIndexAttr(largest);
    if (loop != loops.end()) {
      Value start = ivs[loop - loops.begin()];
      if (loop->countsTiles && largest != 1)
        start = affine::AffineApplyOp::create(
            b, AffineMap::get(1, 0, d0 * largest), start);
      offset = start;
      if (extent % largest != 0)
        size = affine::AffineMinOp::create(
                   b,
                   AffineMap::get(
                       1, 0, {extent - d0, b.getAffineConstantExpr(largest)},
                       b.getContext()),
                   start)
                   .getResult();
    }
    tile.addDim(offset, size, b.getIndexAttr(1), largest,
                !dropsUnits || largest != 1);
  }
  return tile;
}

/// New contents for `tile` of the shared output `out`.
static Value computeTile(ProgramBuilder &b, Value out, Value source,
                         const Slice &tile) {
  if (b.choose.chance(15))
    return buildExtractSlice(b, source, tile);
  Value part = buildExtractSlice(b, out, tile);
  // The size of an uneven tile differs between iterations, so that nothing but
  // the same tile of another tensor fits it.
  if (ShapedType::isDynamicShape(tile.staticShape) || b.choose.chance(40)) {
    Value input = buildExtractSlice(b, source, tile);
    return buildElementwise(b, input, part, b.choose.chance(50));
  }

  SmallVector<tensor::ExpandShapeOp> expansions;
  for (int count = b.choose.between(1, 2); count > 0; --count) {
    part = buildExpand(b, part);
    expansions.push_back(part.getDefiningOp<tensor::ExpandShapeOp>());
  }
  Value input = b.tensorOf(b.shapeOf(part), elementTypeOf(part));
  part = buildElementwise(b, input, part, !b.choose.chance(30));
  for (tensor::ExpandShapeOp expansion : llvm::reverse(expansions))
    part = buildCollapse(b, part, expansion.getReassociationIndices());
  return part;
}

void addForall(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 1, .maxRank = 4, .maxElements = 256});
  Shape shape = b.shapeOf(source);
  SmallVector<Value> outs;
  for (int count = b.choose.chance(25) ? 2 : 1; count > 0; --count)
    outs.push_back(b.tensorOf(shape, elementTypeOf(source)));

  bool uneven = b.choose.chance(20);
  SmallVector<TileLoop> loops;
  SmallVector<OpFoldResult> lower, upper, steps;
  int64_t count = b.choose.between(1, std::min<int64_t>(shape.size(), 3));
  for (int64_t dim : b.choose.subset(shape.size(), count)) {
    const TileLoop &loop =
        loops.emplace_back(drawTileLoop(b, dim, shape[dim], uneven));
    int64_t step = loop.countsTiles ? 1 : loop.tile;
    lower.push_back(b.getIndexAttr(loop.first * step));
    upper.push_back(b.mixedSize(std::min(loop.end * step, shape[dim])));
    steps.push_back(b.getIndexAttr(step));
  }

  auto forall =
      scf::ForallOp::create(b, lower, upper, steps, outs, std::nullopt);
  {
    ProgramBuilder::Scope scope(b, forall.getBody());
    Slice tile = buildTile(b, loops, forall.getInductionVars(), shape,
                           b.choose.chance(20));
    SmallVector<std::pair<Value, Value>> inserts;
    for (Value out : forall.getRegionIterArgs()) {
      inserts.emplace_back(computeTile(b, b.shaped(out, shape), source, tile),
                           out);
      source = b.tensorOf(shape, elementTypeOf(source));
    }
    b.choose.shuffle(inserts);
    b.setInsertionPointToEnd(forall.getTerminator().getBody());
    for (auto [part, out] : inserts)
      tensor::ParallelInsertSliceOp::create(b, part, out, tile.offsets,
                                            tile.sizes, tile.strides);
  }
  for (Value result : forall.getResults())
    b.offer(b.shaped(result, shape));
}

} // namespace shapefuzz
