// Turns each outermost scf.forall into a gpu.launch with a flat grid and flat
// blocks. Upstream's mapping takes only static trip counts.

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/Transforms/RegionUtils.h"
#include "passes/mapping/kernel_memory.h"
#include "passes/pass.h"
#include "passes/rules.h"
#include "passes/tiling/tileable_loops.h"

namespace shapefuzz {

using namespace mlir;

AffineExpr rules::blockCount(AffineExpr length, AffineExpr step) {
  return length.ceilDiv(step);
}

rules::SplitId rules::splitBlockId(OpBuilder &builder, Value id, Value size) {
  return {builder.createOrFold<arith::RemUIOp>(id.getLoc(), id, size),
          builder.createOrFold<arith::DivUIOp>(id.getLoc(), id, size)};
}

namespace {

constexpr int64_t kMaxBlockSize = 1024;
constexpr int64_t kMaxWaves = 4;
/// Threads for a loop whose trip count has no bound.
constexpr int64_t kDefaultThreads = 4;

/// Builds index arithmetic at one location.
struct IndexBuilder : IRRewriter {
  explicit IndexBuilder(Operation *op) : IRRewriter(op), loc(op->getLoc()) {}

  Value value(OpFoldResult index) {
    return getValueOrCreateConstantIndexOp(*this, loc, index);
  }
  Value constant(int64_t index) { return value(getIndexAttr(index)); }
  template <typename OpType>
  Value fold(Value left, Value right) {
    return createOrFold<OpType>(loc, left, right);
  }
  /// The induction variable in the given trip.
  Value atTrip(Value trip, const Range &range) {
    return fold<arith::AddIOp>(fold<arith::MulIOp>(trip, value(range.stride)),
                               value(range.offset));
  }
  /// Goes on inside `if (id < limit)`.
  void enterBelow(Value id, Value limit) {
    Value inside =
        arith::CmpIOp::create(*this, loc, arith::CmpIPredicate::ult, id, limit);
    setInsertionPointToStart(scf::IfOp::create(*this, loc, inside).thenBlock());
  }
  /// Moves the body of `loop` here, and erases the loop.
  void inlineBody(scf::ForallOp loop, ValueRange inductionVars) {
    eraseOp(loop.getTerminator());
    inlineBlockBefore(loop.getBody(), getInsertionBlock(), getInsertionPoint(),
                      inductionVars);
    eraseOp(loop);
  }

  Location loc;
};

/// In these, `size` is the upper bound.
SmallVector<Range> rangesOf(scf::ForallOp loop) {
  SmallVector<Range> ranges;
  for (auto [lower, upper, step] :
       llvm::zip(loop.getMixedLowerBound(), loop.getMixedUpperBound(),
                 loop.getMixedStep()))
    ranges.push_back({lower, upper, step});
  return ranges;
}

bool isOverWaves(scf::ForallOp loop) {
  return loop.getMapping() &&
         llvm::any_of(*loop.getMapping(),
                      llvm::IsaPred<gpu::GPUWarpMappingAttr>);
}

/// The ops at `level` that write memory by themselves.
SmallVector<Operation *> writesAt(Operation *root, Level level) {
  SmallVector<Operation *> writes;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == root || isa<scf::SCFDialect>(op->getDialect()))
      return WalkResult::advance();
    if (isa<MemoryEffectOpInterface>(op) && op->getNumResults() == 0 &&
        writesMemory(op) && levelOf(op) == level)
      writes.push_back(op);
    return WalkResult::skip();
  });
  return writes;
}

struct ThreadMapping {
  int64_t waveSize;
  int64_t maxThreads;
  bool firstLoopFastest;

  /// As many threads or waves for each loop as it has trips, while they last.
  LaneLayout layoutOf(scf::ForallOp loop) const {
    SmallVector<Range> ranges = rangesOf(loop);
    auto dims = llvm::to_vector(llvm::seq(ranges.size()));
    if (!firstLoopFastest)
      std::ranges::reverse(dims);
    int64_t stride = isOverWaves(loop) ? waveSize : 1;
    int64_t limit = isOverWaves(loop) ? kMaxWaves * waveSize : maxThreads;
    LaneLayout layout{SmallVector<int64_t>(dims.size()),
                      SmallVector<int64_t>(dims.size())};
    for (size_t dim : dims) {
      std::optional<int64_t> begin = getConstantIntValue(ranges[dim].offset);
      std::optional<int64_t> end = upperBound(ranges[dim].size);
      std::optional<int64_t> step = getConstantIntValue(ranges[dim].stride);
      int64_t trips = begin && end && step > 0
                          ? llvm::divideCeilSigned(*end - *begin, *step)
                          : kDefaultThreads;
      layout.sizes[dim] = std::clamp<int64_t>(trips, 1, limit / stride);
      layout.strides[dim] = stride;
      stride *= layout.sizes[dim];
    }
    return layout;
  }

  int64_t threadsOf(scf::ForallOp loop, const LaneLayout &layout) const {
    return llvm::product_of(layout.sizes) * (isOverWaves(loop) ? waveSize : 1);
  }

  /// Deals the trips of `loop` to the threads in a cycle.
  void distribute(scf::ForallOp loop, const LaneLayout &layout,
                  int64_t blockSize) const {
    if (isOverWaves(loop))
      for (Operation *write : writesAt(loop, Level::Thread)) {
        OpBuilder builder(write);
        enterFirstLane(builder, write->getLoc(), waveSize);
        write->moveBefore(builder.getInsertionBlock()->getTerminator());
      }

    IndexBuilder builder(loop);
    if (int64_t threads = threadsOf(loop, layout); threads < blockSize) {
      Value id =
          gpu::ThreadIdOp::create(builder, builder.loc, gpu::Dimension::x);
      builder.enterBelow(id, builder.constant(threads));
    }
    SmallVector<Value> inductionVars;
    for (auto [range, first, count] :
         llvm::zip(rangesOf(loop),
                   createLaneCoordinates(builder, builder.loc, layout),
                   layout.sizes)) {
      Value length = builder.fold<arith::SubIOp>(builder.value(range.size),
                                                 builder.value(range.offset));
      Value trips =
          builder.fold<arith::CeilDivSIOp>(length, builder.value(range.stride));
      auto own = scf::ForOp::create(builder, builder.loc, first, trips,
                                    builder.constant(count));
      builder.setInsertionPointToStart(own.getBody());
      inductionVars.push_back(builder.atTrip(own.getInductionVar(), range));
    }
    builder.inlineBody(loop, inductionVars);
  }
};

Value countBlocks(IndexBuilder &builder, const Range &range) {
  AffineExpr lower, upper, step;
  bindSymbols(builder.getContext(), lower, upper, step);
  OpFoldResult count = affine::makeComposedFoldedAffineApply(
      builder, builder.loc,
      rulesOf(builder.getContext()).blockCount(upper - lower, step),
      {range.offset, range.size, range.stride});
  return builder.fold<arith::MaxSIOp>(builder.value(count),
                                      builder.constant(0));
}

/// Replaces `blocks`, which is inside `launch`, by the running block's trip.
void distributeBlocks(scf::ForallOp blocks, gpu::LaunchOp launch,
                      ArrayRef<Value> counts, Value total) {
  IndexBuilder builder(blocks);
  Value id = launch.getBlockIds().x;
  if (getConstantIntValue(total).value_or(0) == 0)
    builder.enterBelow(id, total);
  SmallVector<Range> ranges = rangesOf(blocks);
  SmallVector<Value> inductionVars(ranges.size());
  for (size_t dim : llvm::reverse(llvm::seq(ranges.size()))) {
    rules::SplitId split{id, id};
    if (dim != 0)
      split =
          rulesOf(launch.getContext()).splitBlockId(builder, id, counts[dim]);
    inductionVars[dim] = builder.atTrip(split.coordinate, ranges[dim]);
    id = split.rest;
  }
  builder.inlineBody(blocks, inductionVars);
}

/// Copies into `launch` the arithmetic on data that it takes from the host.
void sinkDataArithmetic(gpu::LaunchOp launch) {
  for (bool changed = true; changed;) {
    changed = false;
    llvm::SetVector<Value> captured;
    getUsedValuesDefinedAbove(launch.getBody(), captured);
    for (Value value : captured) {
      Operation *op = value.getDefiningOp();
      if (!op || isa<IndexType, BaseMemRefType>(value.getType()) ||
          !isMemoryEffectFree(op) || op->getNumRegions() != 0)
        continue;
      Operation *copy =
          OpBuilder::atBlockBegin(&launch.getBody().front()).clone(*op);
      replaceAllUsesInRegionWith(
          value, copy->getResult(cast<OpResult>(value).getResultNumber()),
          launch.getBody());
      changed = true;
    }
  }
}

/// Leaves `blocks` with one level of foralls inside, which hold all its writes.
FailureOr<SmallVector<scf::ForallOp>> findThreadLoops(scf::ForallOp blocks) {
  for (Operation *write : writesAt(blocks, Level::Block))
    wrapInOneTrip<gpu::GPUThreadMappingAttr>(write);
  SmallVector<scf::ForallOp> loops;
  WalkResult walk = blocks.walk([&](scf::ForallOp loop) -> WalkResult {
    if (loop.getNumResults() != 0)
      return emitUnsupported(loop, "it is not bufferized");
    if (levelOf(loop) == Level::Block)
      loops.push_back(loop);
    if (levelOf(loop) != Level::Thread)
      return success();
    IRRewriter rewriter(loop);
    return scf::forallToForLoop(rewriter, loop);
  });
  if (walk.wasInterrupted())
    return failure();
  return loops;
}

LogicalResult createLaunch(scf::ForallOp blocks, const ThreadMapping &mapping) {
  FailureOr<SmallVector<scf::ForallOp>> threadLoops = findThreadLoops(blocks);
  if (failed(threadLoops))
    return failure();
  SmallVector<LaneLayout> layouts;
  int64_t blockSize = 1;
  for (scf::ForallOp loop : *threadLoops) {
    layouts.push_back(mapping.layoutOf(loop));
    blockSize = std::max(blockSize, mapping.threadsOf(loop, layouts.back()));
  }

  IndexBuilder builder(blocks);
  Value one = builder.constant(1);
  Value total = one;
  SmallVector<Value> counts;
  for (const Range &range : rangesOf(blocks)) {
    counts.push_back(countBlocks(builder, range));
    total = builder.fold<arith::MulIOp>(total, counts.back());
  }
  // HIP refuses an empty grid.
  Value gridSize = builder.fold<arith::MaxSIOp>(total, one);
  auto launch = gpu::LaunchOp::create(builder, builder.loc, gridSize, one, one,
                                      builder.constant(blockSize), one, one);
  builder.setInsertionPointToStart(&launch.getBody().front());
  blocks->moveBefore(gpu::TerminatorOp::create(builder, builder.loc));
  blocks.walk([&](memref::GetGlobalOp global) { global->moveBefore(launch); });

  if (failed(placeAllocations(blocks, launch)))
    return failure();
  insertBarriers(*blocks.getBody());
  for (auto [loop, layout] : llvm::zip(*threadLoops, layouts))
    mapping.distribute(loop, layout, blockSize);
  distributeBlocks(blocks, launch, counts, total);
  sinkDataArithmetic(launch);
  return success();
}

struct MapToGpu : NamedPass<MapToGpu> {
  static constexpr StringLiteral kName = "sf-map-to-gpu";
  static constexpr StringLiteral kSummary =
      "Turn nests of scf.forall on buffers into gpu.launch";

  ChipOption chip{*this};
  Option<unsigned> maxThreads{*this, "max-threads",
                              llvm::cl::desc("The most threads for one forall"),
                              llvm::cl::init(64)};
  Option<bool> firstLoopFastest{
      *this, "first-loop-fastest",
      llvm::cl::desc("Neighbouring threads differ in the first loop")};

  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      for (Operation *write : writesAt(function, Level::Host))
        wrapInOneTrip<gpu::GPUBlockMappingAttr>(write);
    ThreadMapping mapping{waveSize(chip),
                          std::clamp<int64_t>(maxThreads, 1, kMaxBlockSize),
                          firstLoopFastest};
    auto grids =
        llvm::filter_to_vector(collect<scf::ForallOp>(), [](Operation *loop) {
          return levelOf(loop) == Level::Host;
        });
    for (scf::ForallOp blocks : grids)
      if (failed(createLaunch(blocks, mapping)))
        return signalPassFailure();
  }
};

} // namespace

void registerLaunchPass() { PassRegistration<MapToGpu>(); }

} // namespace shapefuzz
