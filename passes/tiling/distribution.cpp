// Tiles linalg ops, on tensors or on buffers, to scf.forall over blocks, and
// then over threads or waves.

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/Transforms/TileUsingInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "passes/dialect.h"
#include "passes/pass.h"
#include "passes/tiling/tileable_loops.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// The gpu dialect has this many linear mapping ids.
constexpr size_t kMaxMappedLoops = 10;
/// A fused producer's tile will lie in shared memory.
constexpr int64_t kMaxFusedElements = 512;
constexpr int kMaxFusedProducers = 4;

using TileSizes = SmallVector<int64_t>;

/// `sizeOf(loop)` for the loops that can be distributed, and 0 for the others.
TileSizes tileSizes(linalg::LinalgOp op,
                    function_ref<int64_t(unsigned)> sizeOf) {
  TileSizes sizes(op.getNumLoops(), 0);
  SmallVector<unsigned> loops = distributableLoops(op);
  for (unsigned loop : ArrayRef(loops).take_front(kMaxMappedLoops))
    sizes[loop] = sizeOf(loop);
  return sizes;
}

bool tilesNothing(ArrayRef<int64_t> sizes) {
  return llvm::all_of(sizes, [](int64_t size) { return size == 0; });
}

template <typename MappingAttr>
scf::SCFTilingOptions forallOptions(MLIRContext *context,
                                    ArrayRef<int64_t> sizes) {
  SmallVector<Attribute> mapping;
  auto id = llvm::to_underlying(gpu::MappingId::LinearDim0);
  for (int64_t size : sizes)
    if (size != 0)
      mapping.insert(mapping.begin(),
                     MappingAttr::get(context, gpu::MappingId{id++}));
  scf::SCFTilingOptions options;
  options.setLoopType(scf::SCFTilingOptions::LoopType::ForallOp)
      .setTileSizes(getAsIndexOpFoldResult(context, sizes))
      .setMapping(mapping);
  return options;
}

/// Doubles the tile of the loop with the most tiles until the static loops have
/// at most `limit` tiles together.
void limitTileCount(TileSizes &sizes, ArrayRef<int64_t> extents,
                    int64_t limit) {
  while (true) {
    SmallVector<int64_t> counts;
    for (auto [size, extent] : llvm::zip(sizes, extents))
      counts.push_back(size == 0 || ShapedType::isDynamic(extent)
                           ? 1
                           : llvm::divideCeilSigned(extent, size));
    if (llvm::product_of(counts) <= std::max<int64_t>(limit, 1))
      return;
    sizes[llvm::max_element(counts) - counts.begin()] *= 2;
  }
}

bool isFusable(tensor::ExtractSliceOp slice, OpResult result,
               bool isDestination) {
  auto producer = dyn_cast<linalg::LinalgOp>(result.getOwner());
  if (!producer || producer->getNumResults() != 1 ||
      producer->hasAttr(kWaveTileAttr) || !slice.hasUnitStride() ||
      !producer.getIndexingMapMatchingResult(result).isPermutation() ||
      distributableLoops(producer).size() != producer.getNumLoops())
    return false;
  std::optional<int64_t> elements = elementBound(slice);
  return isDestination || (elements && *elements <= kMaxFusedElements);
}

struct TileToBlocks : NamedPass<TileToBlocks> {
  static constexpr StringLiteral kName = "sf-tile-to-blocks";
  static constexpr StringLiteral kSummary =
      "Tile the linalg ops outside any scf.forall to a forall over blocks";

  SizesOption sizes{*this, "sizes", "Tile sizes, one for each parallel loop"};
  SizesOption waves{*this, "waves", "Waves for each loop of a wave's op"};
  Option<unsigned> maxBlocks{*this, "max-blocks",
                             llvm::cl::desc("Grow tiles beyond this many"),
                             llvm::cl::init(32)};
  Option<bool> fuse{*this, "fuse",
                    llvm::cl::desc("Compute elementwise producers by tile")};

  TileSizes choose(linalg::LinalgOp op, SizeCycle &sizeCycle,
                   SizeCycle &waveCycle) {
    SmallVector<int64_t> extents = op.getStaticLoopRanges();
    ArrayRef<int64_t> waveTile = perLoop(op, kWaveTileAttr);
    if (waveTile.empty()) {
      TileSizes chosen =
          tileSizes(op, [&](unsigned) { return sizeCycle.next(); });
      limitTileCount(chosen, extents, maxBlocks);
      return chosen;
    }
    // A wave's tile must keep a static shape, so blocks divide the op evenly.
    return tileSizes(op, [&](unsigned loop) {
      int64_t size = waveTile[loop] * waveCycle.next();
      return size != 0 && extents[loop] > 0 && extents[loop] % size == 0
                 ? size
                 : waveTile[loop];
    });
  }

  LogicalResult tile(linalg::LinalgOp op, ArrayRef<int64_t> chosen) {
    scf::SCFTileAndFuseOptions options;
    options.setTilingOptions(
        forallOptions<gpu::GPUBlockMappingAttr>(&getContext(), chosen));
    int budget = fuse ? kMaxFusedProducers : 0;
    options.setFusionControlFn(
        [&](tensor::ExtractSliceOp slice, OpResult producer, bool isDestination)
            -> std::optional<scf::SCFTileAndFuseOptions::ControlFnResult> {
          if (budget == 0 || !isFusable(slice, producer, isDestination))
            return std::nullopt;
          --budget;
          return scf::SCFTileAndFuseOptions::ControlFnResult{};
        });

    IRRewriter rewriter(op);
    auto tileable = cast<TilingInterface>(op.getOperation());
    if (op->getNumResults() == 0) {
      if (failed(scf::tileUsingSCF(rewriter, tileable, options.tilingOptions)))
        return failure();
      rewriter.eraseOp(op);
      return success();
    }
    FailureOr<scf::SCFTileAndFuseResult> tiled =
        scf::tileConsumerAndFuseProducersUsingSCF(rewriter, tileable, options);
    if (failed(tiled))
      return failure();
    rewriter.replaceOp(op,
                       llvm::map_to_vector(op->getResults(), [&](Value result) {
                         return tiled->replacements.lookup(result);
                       }));
    return success();
  }

  void runOnOperation() override {
    SizeCycle sizeCycle(*sizes);
    SizeCycle waveCycle(*waves);
    // Consumers come first, so that their producers are still there to fuse.
    SmallVector<linalg::LinalgOp> ops = collect<linalg::LinalgOp>();
    for (linalg::LinalgOp op : llvm::reverse(ops)) {
      if (isOpTriviallyDead(op)) {
        op->erase();
        continue;
      }
      if (levelOf(op) != Level::Host)
        continue;
      TileSizes chosen = choose(op, sizeCycle, waveCycle);
      if (tilesNothing(chosen)) {
        if (op.hasPureBufferSemantics())
          wrapInOneTrip<gpu::GPUBlockMappingAttr>(op);
      } else if (failed(tile(op, chosen))) {
        (void)emitUnsupported(op, "upstream's tiler declines it");
        return signalPassFailure();
      }
    }
  }
};

struct TileToThreads : NamedPass<TileToThreads> {
  static constexpr StringLiteral kName = "sf-tile-to-threads";
  static constexpr StringLiteral kSummary =
      "Tile the linalg ops of each block to a forall over threads or waves";

  SizesOption sizes{*this, "sizes", "Tile sizes, one for each parallel loop"};

  void runOnOperation() override {
    SizeCycle cycle(*sizes);
    for (auto op : collect<linalg::LinalgOp>()) {
      ArrayRef<int64_t> waveTile = perLoop(op, kWaveTileAttr);
      bool forWaves = !waveTile.empty();
      // Bufferization could put copies beside an op that must stay alone.
      if (levelOf(op) != Level::Block ||
          (forWaves && !op.hasPureBufferSemantics()))
        continue;
      TileSizes chosen = tileSizes(op, [&](unsigned loop) {
        return forWaves ? waveTile[loop] : cycle.next();
      });
      if (tilesNothing(chosen)) {
        if (forWaves)
          wrapInOneTrip<gpu::GPUWarpMappingAttr>(op);
        continue;
      }
      auto options = forWaves ? forallOptions<gpu::GPUWarpMappingAttr>
                              : forallOptions<gpu::GPUThreadMappingAttr>;
      IRRewriter rewriter(op);
      FailureOr<scf::SCFTilingResult> tiled =
          scf::tileUsingSCF(rewriter, cast<TilingInterface>(op.getOperation()),
                            options(&getContext(), chosen));
      if (succeeded(tiled))
        rewriter.replaceOp(op, tiled->replacements);
    }
  }
};

} // namespace

void registerDistributionPasses() {
  PassRegistration<TileToBlocks>();
  PassRegistration<TileToThreads>();
}

} // namespace shapefuzz
