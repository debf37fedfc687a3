// Spreads a planned reduction over the lanes of its wave, and combines their
// partial results by shuffles.

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "passes/dialect.h"
#include "passes/pass.h"
#include "passes/tiling/tileable_loops.h"

namespace shapefuzz {

using namespace mlir;

TypedAttr rules::reductionIdentity(Operation *combiner) {
  return *arith::getNeutralElement(combiner);
}

SmallVector<int64_t> rules::shuffleOffsets(int64_t lanes) {
  SmallVector<int64_t> offsets;
  for (int64_t offset = 1; offset < lanes; offset *= 2)
    offsets.push_back(offset);
  return offsets;
}

namespace {

class WaveReduction {
public:
  WaveReduction(linalg::GenericOp op, int64_t waveSize)
      : op(op), builder(op->getParentOp()), loc(op.getLoc()),
        combiner(findCombiner(op)), lanes(perLoop(op, kLanesAttr)),
        waveSize(waveSize), point(op.getNumLoops()) {}

  /// Builds the wave's code before the guard of the op.
  void build() {
    SmallVector<unsigned> parallel;
    SmallVector<unsigned> reduction;
    op.getParallelDims(parallel);
    op.getReductionDims(reduction);
    for (const Range &range :
         cast<linalg::LinalgOp>(*op).createLoopRanges(builder, loc))
      extents.push_back(
          getValueOrCreateConstantIndexOp(builder, loc, range.size));

    LaneLayout layout;
    int64_t used = 1;
    for (unsigned loop : llvm::reverse(reduction)) {
      layout.sizes.insert(layout.sizes.begin(), lanes[loop]);
      layout.strides.insert(layout.strides.begin(), used);
      used *= lanes[loop];
    }
    SmallVector<Value> starts = createLaneCoordinates(builder, loc, layout);
    for (unsigned loop : parallel)
      enterLoop(loop, index(0), 1, {});

    const Rules &rules = rulesOf(op.getContext());
    Value identity = arith::ConstantOp::create(
        builder, loc, rules.reductionIdentity(combiner));
    Value total = accumulate(reduction, starts, identity);
    for (int64_t offset : rules.shuffleOffsets(used))
      total =
          combine(total, gpu::ShuffleOp::create(builder, loc, total, offset,
                                                waveSize, gpu::ShuffleMode::XOR)
                             .getShuffleResult());
    enterFirstLane(builder, loc, waveSize);
    store(total, reduction);
  }

private:
  Value index(int64_t value) {
    return arith::ConstantIndexOp::create(builder, loc, value);
  }

  scf::ForOp enterLoop(unsigned loop, Value start, int64_t step,
                       ValueRange carried) {
    auto trips = scf::ForOp::create(builder, loc, start, extents[loop],
                                    index(step), carried);
    builder.setInsertionPointToStart(trips.getBody());
    point[loop] = trips.getInductionVar();
    return trips;
  }

  /// Folds this lane's share of `loops` into `partial`.
  Value accumulate(ArrayRef<unsigned> loops, ArrayRef<Value> starts,
                   Value partial) {
    if (loops.empty())
      return runBody(partial);
    scf::ForOp trips =
        enterLoop(loops.front(), starts.front(), lanes[loops.front()], partial);
    Value next = accumulate(loops.drop_front(), starts.drop_front(),
                            trips.getRegionIterArg(0));
    scf::YieldOp::create(builder, loc, next);
    builder.setInsertionPointAfter(trips);
    return trips.getResult(0);
  }

  SmallVector<Value> indicesInto(OpOperand *operand) {
    return *affine::expandAffineMap(builder, loc,
                                    op.getMatchingIndexingMap(operand), point);
  }

  Value runBody(Value accumulator) {
    IRMapping values;
    values.map(op.getRegionOutputArgs().front(), accumulator);
    for (OpOperand *input : op.getDpsInputOperands()) {
      // Bufferization may give an input that nothing reads the buffer that
      // other blocks write.
      if (!op.payloadUsesValueFromOperand(input))
        continue;
      Value element = input->get();
      if (!op.isScalar(input))
        element =
            memref::LoadOp::create(builder, loc, element, indicesInto(input));
      values.map(op.getMatchingBlockArgument(input), element);
    }
    for (Operation &inner : op.getBody()->without_terminator()) {
      if (auto loopIndex = dyn_cast<linalg::IndexOp>(inner))
        values.map(loopIndex.getResult(), point[loopIndex.getDim()]);
      else
        builder.clone(inner, values);
    }
    return values.lookup(combiner->getResult(0));
  }

  Value combine(Value left, Value right) {
    Operation *copy = builder.clone(*combiner);
    copy->setOperands({left, right});
    return copy->getResult(0);
  }

  void store(Value total, ArrayRef<unsigned> finishedLoops) {
    for (unsigned loop : finishedLoops)
      point[loop] = index(0);
    OpOperand *init = op.getDpsInitOperand(0);
    SmallVector<Value> indices = indicesInto(init);
    Value old = memref::LoadOp::create(builder, loc, init->get(), indices);
    memref::StoreOp::create(builder, loc, combine(old, total), init->get(),
                            indices);
  }

  linalg::GenericOp op;
  OpBuilder builder;
  Location loc;
  Operation *combiner;
  ArrayRef<int64_t> lanes;
  int64_t waveSize;
  SmallVector<Value> extents;
  /// The induction variable of each loop of the op.
  SmallVector<Value> point;
};

bool fitsInWave(ArrayRef<int64_t> lanes, int64_t waveSize) {
  for (int64_t count : lanes) {
    if (!llvm::isPowerOf2_64(count) || count > waveSize)
      return false;
    waveSize /= count;
  }
  return !lanes.empty();
}

struct DistributeReductions : NamedPass<DistributeReductions> {
  static constexpr StringLiteral kName = "sf-distribute-reductions";
  static constexpr StringLiteral kSummary =
      "Spread planned reductions over lanes, and combine them by gpu.shuffle";

  void runOnOperation() override {
    for (auto op : collect<linalg::GenericOp>()) {
      std::optional<int64_t> waveSize = idleWaveAround(op);
      if (!waveSize || !fitsInWave(perLoop(op, kLanesAttr), *waveSize) ||
          !op.hasPureBufferSemantics() || !isReorderableReduction(op))
        continue;
      WaveReduction(op, *waveSize).build();
      op->getParentOp()->erase();
    }
  }
};

} // namespace

void registerReductionLoweringPass() {
  PassRegistration<DistributeReductions>();
}

} // namespace shapefuzz
