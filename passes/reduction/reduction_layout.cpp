// Chooses the reductions that whole waves will run, and how lanes share their
// loops.

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "passes/dialect.h"
#include "passes/pass.h"
#include "passes/tiling/tileable_loops.h"

namespace shapefuzz {

using namespace mlir;

bool rules::canExpandLoops(linalg::LinalgOp op) {
  return op.hasOnlyProjectedPermutations();
}

bool rules::gainedALoop(linalg::LinalgOp op, unsigned loops) {
  return op.getNumLoops() > loops;
}

namespace {

/// Each element of the result takes a wave, so large results go to threads.
constexpr int64_t kMaxResultElements = 128;

SmallVector<unsigned> reductionLoops(linalg::LinalgOp op) {
  SmallVector<unsigned> loops;
  op.getReductionDims(loops);
  return loops;
}

struct PlanReductions : NamedPass<PlanReductions> {
  static constexpr StringLiteral kName = "sf-plan-reductions";
  static constexpr StringLiteral kSummary =
      "Mark reductions with the lanes that will share each loop";

  ChipOption chip{*this};
  SizesOption lanes{*this, "lanes",
                    "Lanes for each reduction loop, innermost first"};

  void runOnOperation() override {
    SizeCycle cycle(*lanes);
    for (auto op : collect<linalg::GenericOp>()) {
      if (levelOf(op) != Level::Host || !isReorderableReduction(op) ||
          !isTileable(op) || op->hasAttr(kWaveTileAttr) ||
          distributableLoops(op).size() != op.getNumParallelLoops() ||
          elementBound(op.getDpsInits()[0]) > kMaxResultElements)
        continue;
      SmallVector<int64_t> counts(op.getNumLoops(), 1);
      SmallVector<int64_t> waveTile(op.getNumLoops(), 1);
      int64_t left = waveSize(chip);
      SmallVector<unsigned> loops = reductionLoops(op);
      for (unsigned loop : llvm::reverse(loops)) {
        counts[loop] = llvm::bit_floor<uint64_t>(std::min(left, cycle.next()));
        left /= counts[loop];
        waveTile[loop] = 0;
      }
      setPerLoop(op, kLanesAttr, counts);
      setPerLoop(op, kWaveTileAttr, waveTile);
    }
  }
};

/// Turns `input` into collapse(opaque(expand(input))) along `dim`.
void wrapInReshapes(OpOperand &input, int64_t dim, int64_t width) {
  auto type = cast<RankedTensorType>(input.get().getType());
  SmallVector<int64_t> shape(type.getShape());
  shape[dim] /= width;
  shape.insert(shape.begin() + dim + 1, width);
  SmallVector<ReassociationIndices> groups;
  for (int64_t old : llvm::seq(type.getRank()))
    groups.push_back({old <= dim ? old : old + 1});
  groups[dim].push_back(dim + 1);

  OpBuilder builder(input.getOwner());
  Location loc = input.getOwner()->getLoc();
  Value expanded = tensor::ExpandShapeOp::create(
      builder, loc, type.clone(shape), input.get(), groups);
  input.set(tensor::CollapseShapeOp::create(
      builder, loc, type, OpaqueOp::create(builder, expanded)->getResult(0),
      groups));
}

/// Follows a generic op through the rewrite that replaces it.
struct GenericTracker : RewriterBase::Listener {
  explicit GenericTracker(linalg::GenericOp op) : current(op) {}
  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override {
    if (auto generic = dyn_cast<linalg::GenericOp>(op))
      current = generic;
  }
  linalg::GenericOp current;
};

/// Splits `loop` into (extent / width, width). Returns the op that results.
linalg::GenericOp expandLoop(linalg::GenericOp op, unsigned loop,
                             int64_t width) {
  MLIRContext *context = op.getContext();
  for (OpOperand *input : op.getDpsInputOperands())
    if (auto dim = op.getMatchingIndexingMap(input).getResultPosition(
            getAffineDimExpr(loop, context));
        dim && ShapedType::isStatic(op.getShape(input)[*dim]))
      wrapInReshapes(*input, *dim, width);

  GenericTracker tracker(op);
  RewritePatternSet patterns(context);
  linalg::populateFoldReshapeOpsByExpansionPatterns(
      patterns, [original = op.getOperation(), &tracker](OpOperand *operand) {
        auto collapse = operand->get().getDefiningOp<tensor::CollapseShapeOp>();
        return tracker.current == original && operand->getOwner() == original &&
               collapse && collapse.getSrc().getDefiningOp<OpaqueOp>();
      });
  // Convergence says nothing about whether the collapse was absorbed.
  (void)applyOpPatternsGreedily(
      {op}, std::move(patterns),
      GreedyRewriteConfig()
          .setStrictness(GreedyRewriteStrictness::ExistingOps)
          .enableFolding(false)
          .setListener(&tracker));
  return tracker.current;
}

struct ExpandReductionDim : NamedPass<ExpandReductionDim> {
  static constexpr StringLiteral kName = "sf-expand-reduction-dim";
  static constexpr StringLiteral kSummary =
      "Split the last loop of a planned reduction by a lane's load width";

  SizesOption widths{*this, "widths",
                     "Load widths, each halved until it divides its loop"};

  void expand(linalg::GenericOp op, int64_t width) {
    unsigned loop = reductionLoops(op).back();
    int64_t extent = op.getStaticLoopRanges()[loop];
    while (extent % width != 0)
      width /= 2;
    if (extent <= 0 || width == 1 || !rulesOf(&getContext()).canExpandLoops(op))
      return;
    auto lanes = llvm::to_vector(perLoop(op, kLanesAttr));
    auto waveTile = llvm::to_vector(perLoop(op, kWaveTileAttr));
    lanes.insert(lanes.begin() + loop + 1, 1);
    waveTile.insert(waveTile.begin() + loop + 1, 0);
    unsigned loops = op.getNumLoops();
    linalg::GenericOp expanded = expandLoop(op, loop, width);
    if (!rulesOf(&getContext()).gainedALoop(expanded, loops))
      return;
    setPerLoop(expanded, kLanesAttr, lanes);
    setPerLoop(expanded, kWaveTileAttr, waveTile);
  }

  void runOnOperation() override {
    SizeCycle cycle(*widths);
    for (auto op : collect<linalg::GenericOp>())
      if (op->hasAttr(kLanesAttr) && op->hasAttr(kWaveTileAttr) &&
          op.hasPureTensorSemantics() && isReorderableReduction(op) &&
          !op->use_empty())
        expand(op, cycle.next());
    IRRewriter rewriter(&getContext());
    for (auto opaque : collect<OpaqueOp>())
      rewriter.replaceOp(opaque, opaque.getOperand());
  }
};

} // namespace

void registerReductionLayoutPasses() {
  PassRegistration<PlanReductions>();
  PassRegistration<ExpandReductionDim>();
}

} // namespace shapefuzz
