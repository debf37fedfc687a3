// Stages the inputs of a block's work in shared memory, one reduction tile at a
// time.

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "passes/dialect.h"
#include "passes/pass.h"
#include "passes/tiling/tileable_loops.h"

namespace shapefuzz {

using namespace mlir;

AffineExpr rules::lastTileSize(AffineExpr extent, AffineExpr offset) {
  return extent - offset;
}

namespace {

/// How many elements promotion may add to one block's shared memory.
constexpr int64_t kPromotionBudget = 2048;

bool isBlockWork(linalg::LinalgOp op) {
  return levelOf(op) == Level::Block && op.hasPureBufferSemantics();
}

void tileLoop(linalg::LinalgOp op, unsigned loop, int64_t size) {
  IRRewriter rewriter(op);
  Location loc = op.getLoc();
  auto tileable = cast<TilingInterface>(op.getOperation());
  auto [offsets, sizes, strides] =
      getOffsetsSizesAndStrides(tileable.getIterationDomain(rewriter));
  auto index = [&](OpFoldResult value) {
    return getValueOrCreateConstantIndexOp(rewriter, loc, value);
  };
  Value begin = index(offsets[loop]);
  Value end = index(sizes[loop]);
  auto tiles = scf::ForOp::create(rewriter, loc, begin, end,
                                  index(rewriter.getIndexAttr(size)));
  rewriter.setInsertionPointToStart(tiles.getBody());
  offsets[loop] = tiles.getInductionVar();
  AffineExpr last = rulesOf(op.getContext())
                        .lastTileSize(rewriter.getAffineSymbolExpr(0),
                                      rewriter.getAffineDimExpr(0));
  sizes[loop] = affine::makeComposedFoldedAffineMin(
      rewriter, loc,
      AffineMap::get(1, 1, {rewriter.getAffineConstantExpr(size), last},
                     op.getContext()),
      {offsets[loop], sizes[loop]});
  bool tiled =
      succeeded(tileable.getTiledImplementation(rewriter, offsets, sizes));
  rewriter.eraseOp(tiled ? op.getOperation() : tiles.getOperation());
}

struct TileReductions : NamedPass<TileReductions> {
  static constexpr StringLiteral kName = "sf-tile-reductions";
  static constexpr StringLiteral kSummary =
      "Tile the outermost reduction loop of each block's ops to scf.for";

  SizesOption sizes{*this, "sizes", "Tile sizes, one for each op"};

  void runOnOperation() override {
    SizeCycle cycle(*sizes);
    for (auto op : collect<linalg::LinalgOp>()) {
      SmallVector<unsigned> loops;
      op.getReductionDims(loops);
      // Only the outermost, so that each element keeps its order of updates.
      if (isBlockWork(op) && !loops.empty() && !op->hasAttr(kWaveTileAttr) &&
          distributableLoops(op).size() + loops.size() == op.getNumLoops() &&
          isTileable(op) && !llvm::is_contained(op.getStaticLoopRanges(), 0))
        tileLoop(op, loops.front(), cycle.next());
    }
  }
};

/// sf-map-to-gpu puts a block's allocations in shared memory.
void promote(OpOperand &input) {
  OpBuilder builder(input.getOwner());
  Location loc = input.getOwner()->getLoc();
  Value buffer = memref::AllocOp::create(
      builder, loc, memref::getMixedSizes(builder, loc, input.get()),
      getElementTypeOrSelf(input.get()));
  linalg::CopyOp::create(builder, loc, input.get(), buffer);
  input.set(buffer);
}

struct PromoteInputs : NamedPass<PromoteInputs> {
  static constexpr StringLiteral kName = "sf-promote-inputs";
  static constexpr StringLiteral kSummary =
      "Copy the small inputs of each block's ops to buffers of the block";

  void runOnOperation() override {
    DenseMap<Operation *, int64_t> spent;
    for (auto op : collect<linalg::LinalgOp>()) {
      if (!isBlockWork(op) || isa<linalg::CopyOp>(op))
        continue;
      int64_t &used = spent[op->getParentOfType<scf::ForallOp>()];
      for (OpOperand *input : op.getDpsInputOperands()) {
        if (op.isScalar(input))
          continue;
        std::optional<int64_t> elements = elementBound(input->get());
        if (!elements || *elements > kPromotionBudget - used)
          continue;
        used += *elements;
        promote(*input);
      }
    }
  }
};

} // namespace

void registerPromotionPasses() {
  PassRegistration<TileReductions>();
  PassRegistration<PromoteInputs>();
}

} // namespace shapefuzz
