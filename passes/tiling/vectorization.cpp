// Vectorizes the work of each thread, with masks where its tile is partial.

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/Transforms/TileUsingInterface.h"
#include "passes/dialect.h"
#include "passes/pass.h"
#include "passes/tiling/tileable_loops.h"

namespace shapefuzz {

using namespace mlir;

bool rules::needsMask(ArrayRef<int64_t> extents,
                      ArrayRef<int64_t> vectorSizes) {
  return extents != vectorSizes;
}

namespace {

/// Vector ops are unrolled by row, so more loops mostly cost compile time.
constexpr unsigned kMaxLoops = 4;
constexpr unsigned kVectorLoops = 2;

bool isVectorizable(linalg::LinalgOp op) {
  if (levelOf(op) != Level::Thread || !op.hasPureBufferSemantics() ||
      op->hasAttr(kWaveTileAttr) || !op.hasOnlyProjectedPermutations() ||
      op.getNumLoops() == 0 || op.getNumLoops() > kMaxLoops ||
      distributableLoops(op).size() != op.getNumParallelLoops() ||
      (op.getNumReductionLoops() != 0 && !isReorderableReduction(op)))
    return false;
  // Lanes that are masked off still run the body, and might divide by zero.
  return llvm::all_of(op.getBlock()->without_terminator(),
                      [](Operation &inner) { return isPure(&inner); });
}

void vectorize(linalg::LinalgOp op, SizeCycle &cycle) {
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  for (auto [loop, size] : llvm::enumerate(sizes)) {
    int64_t wanted = loop + kVectorLoops >= sizes.size() ? cycle.next() : 1;
    size = ShapedType::isDynamic(size) ? wanted : std::min(size, wanted);
  }
  if (llvm::is_contained(sizes, 0))
    return;
  IRRewriter rewriter(op);
  FailureOr<scf::SCFTilingResult> tiled =
      scf::tileUsingSCF(rewriter, cast<TilingInterface>(op.getOperation()),
                        scf::SCFTilingOptions().setTileSizes(
                            getAsIndexOpFoldResult(op.getContext(), sizes)));
  if (failed(tiled))
    return;
  rewriter.eraseOp(op);

  auto tile = cast<linalg::LinalgOp>(tiled->tiledOps.front());
  bool masked =
      rulesOf(tile.getContext()).needsMask(tile.getStaticLoopRanges(), sizes);
  rewriter.setInsertionPoint(tile);
  if (failed(linalg::vectorize(
          rewriter, tile, sizes, SmallVector<bool>(sizes.size(), false),
          /*vectorizeNDExtract=*/false, /*flatten1DDepthwiseConv=*/false,
          /*assumeDynamicDimsMatchVecSizes=*/!masked)))
    return;
  Block *body = tile->getBlock();
  rewriter.eraseOp(tile);
  // An operand that the op ignores may have the buffer that others write.
  for (Operation &made : llvm::make_early_inc_range(*body))
    if (isa<vector::TransferReadOp, vector::MaskOp>(made) &&
        isOpTriviallyDead(&made))
      rewriter.eraseOp(&made);
}

struct Vectorize : NamedPass<Vectorize> {
  static constexpr StringLiteral kName = "sf-vectorize";
  static constexpr StringLiteral kSummary =
      "Tile each thread's ops to loops over vectors, and vectorize them";

  SizesOption sizes{*this, "sizes", "Vector sizes of the two innermost loops"};

  void runOnOperation() override {
    SizeCycle cycle(*sizes);
    for (auto op : collect<linalg::LinalgOp>())
      if (isVectorizable(op))
        vectorize(op, cycle);
  }
};

} // namespace

void registerVectorizationPass() { PassRegistration<Vectorize>(); }

} // namespace shapefuzz
