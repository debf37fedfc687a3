#include "passes/faults/planted_faults.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "passes/rules.h"

namespace shapefuzz {

using namespace mlir;

namespace {

std::optional<int64_t> keepOnlyLoneDim(ArrayRef<int64_t> group) {
  return group.size() == 1 ? rules::unitDimToKeep(group) : std::nullopt;
}

void leaveExpandToFolder(RewriterBase &rewriter, tensor::ExtractSliceOp slice,
                         Value expandedTile) {
  rewriter.replaceOp(slice, expandedTile);
}

std::optional<LaneBasis> resultsInLayoutOrder(const LaneLayout &layout) {
  std::optional<LaneBasis> basis = rules::laneBasis(layout);
  if (basis)
    llvm::sort(basis->results);
  return basis;
}

Value transposeAsOtherOperand(OpBuilder &builder, Value expanded,
                              const MmaInstruction &instruction,
                              MmaOperand operand) {
  Value right = rules::transposeTile(builder, expanded, instruction, operand);
  auto type = cast<RankedTensorType>(right.getType());
  right.getDefiningOp()->erase();
  Value wrong = rules::transposeTile(builder, expanded, instruction,
                                     operand == MmaOperand::Accumulator
                                         ? MmaOperand::Lhs
                                         : MmaOperand::Accumulator);
  int64_t outer = type.getRank() - 4;
  SmallVector<ReassociationIndices> groups;
  for (int64_t dim : llvm::seq(outer))
    groups.push_back({dim});
  groups.push_back({outer, outer + 1, outer + 2, outer + 3});
  Value flat =
      tensor::CollapseShapeOp::create(builder, wrong.getLoc(), wrong, groups);
  return tensor::ExpandShapeOp::create(builder, wrong.getLoc(), type, flat,
                                       groups);
}

bool barrierUnlessAfterCopy(Operation *earlier, Operation *later) {
  bool copies =
      earlier->walk([](linalg::CopyOp) { return WalkResult::interrupt(); })
          .wasInterrupted();
  return !copies && rules::needsBarrier(earlier, later);
}

rules::SplitId swapDivAndMod(OpBuilder &builder, Value id, Value size) {
  auto [coordinate, rest] = rules::splitBlockId(builder, id, size);
  return {rest, coordinate};
}

SmallVector<int64_t> skipLastShuffle(int64_t lanes) {
  return rules::shuffleOffsets(lanes / 2);
}

TypedAttr startFromZero(Operation *combiner) {
  return Builder(combiner).getZeroAttr(combiner->getResult(0).getType());
}

TileLayout interleaveAccumulator(const MmaInstruction &instruction,
                                 MmaOperand operand) {
  TileLayout layout = rules::fragmentLayout(instruction, operand);
  if (operand == MmaOperand::Accumulator)
    layout[0].interleaved = !layout[0].interleaved;
  return layout;
}

struct FaultInfo {
  StringLiteral name;
  StringLiteral pass;
  StringLiteral description;
  void (*plant)(Rules &);
};

constexpr FaultInfo kFaults[] = {
    {"unit-dims-empty-group", "sf-fold-reshape-unit-dims",
     "a unit dim that expands to several unit dims loses its group",
     [](Rules &rules) { rules.unitDimToKeep = keepOnlyLoneDim; }},
    {"forall-stale-reassociation", "sf-expand-forall-destination",
     "the tile's old expand_shape stays, with its old reassociation",
     [](Rules &rules) { rules.forwardTile = leaveExpandToFolder; }},
    {"expand-dims-unchecked-maps", "sf-expand-reduction-dim",
     "an op whose maps keep it from expanding gets the expanded configuration",
     [](Rules &rules) {
       rules.canExpandLoops = [](linalg::LinalgOp) { return true; };
       rules.gainedALoop = [](linalg::LinalgOp, unsigned) { return true; };
     }},
    {"delinearize-basis-order", "sf-delinearize-lane-ids",
     "the results are taken in the layout's order, not the sorted one",
     [](Rules &rules) { rules.laneBasis = resultsInLayoutOrder; }},
    {"swizzle-wrong-permutation", "sf-swizzle-operands",
     "inputs and accumulator get each other's permutation",
     [](Rules &rules) { rules.transposeTile = transposeAsOtherOperand; }},
    {"dropped-barrier", "sf-map-to-gpu", "no barrier follows a block's copy",
     [](Rules &rules) { rules.needsBarrier = barrierUnlessAfterCopy; }},
    {"dropped-loop-barrier", "sf-map-to-gpu",
     "no barrier separates the trips of a block's loop",
     [](Rules &rules) {
       rules.needsBarrierBetweenTrips = [](Operation *, Operation *) {
         return false;
       };
     }},
    {"grid-rounds-down", "sf-map-to-gpu", "a partial tile gets no block",
     [](Rules &rules) {
       rules.blockCount = [](AffineExpr length, AffineExpr step) {
         return length.floorDiv(step);
       };
     }},
    {"swapped-div-mod", "sf-map-to-gpu",
     "quotient and remainder of the block id change places",
     [](Rules &rules) { rules.splitBlockId = swapDivAndMod; }},
    {"tile-bound-off-by-one", "sf-tile-reductions",
     "a partial tile reaches one element too far",
     [](Rules &rules) {
       rules.lastTileSize = [](AffineExpr extent, AffineExpr offset) {
         return extent - offset + 1;
       };
     }},
    {"one-trip-off-by-one", "sf-remove-one-trip-loops",
     "a loop that the first thread runs twice is inlined",
     [](Rules &rules) {
       rules.runsOnce = [](int64_t lastStart, int64_t end, int64_t step) {
         return rules::runsOnce(lastStart, end, step + 1);
       };
     }},
    {"missing-mask", "sf-vectorize", "partial vectors get no mask",
     [](Rules &rules) {
       rules.needsMask = [](ArrayRef<int64_t>, ArrayRef<int64_t>) {
         return false;
       };
     }},
    {"shuffle-step-skipped", "sf-distribute-reductions",
     "the two halves of the lanes never exchange their results",
     [](Rules &rules) { rules.shuffleOffsets = skipLastShuffle; }},
    {"wrong-reduction-identity", "sf-distribute-reductions",
     "lanes start from zero whatever the combiner",
     [](Rules &rules) { rules.reductionIdentity = startFromZero; }},
    {"wrong-padding-value", "sf-plan-contractions",
     "contractions are padded with ones",
     [](Rules &rules) {
       rules.contractionPadding = [](Type type) {
         return Builder(type.getContext()).getOneAttr(type);
       };
     }},
    {"accumulator-row-order", "sf-distribute-contractions",
     "the accumulator's rows are dealt to lanes as on the other chip",
     [](Rules &rules) { rules.fragmentLayout = interleaveAccumulator; }},
};

const FaultInfo &infoOf(Fault fault) {
  return kFaults[llvm::to_underlying(fault)];
}

} // namespace

ArrayRef<Fault> allFaults() {
  static const auto faults =
      llvm::map_to_vector(llvm::seq<unsigned>(std::size(kFaults)),
                          [](unsigned position) { return Fault{position}; });
  return faults;
}

StringRef toString(Fault fault) { return infoOf(fault).name; }
StringRef describe(Fault fault) { return infoOf(fault).description; }
StringRef guiltyPass(Fault fault) { return infoOf(fault).pass; }

std::optional<Fault> parseFault(StringRef name) {
  for (Fault fault : allFaults())
    if (toString(fault) == name)
      return fault;
  return std::nullopt;
}

void plantFaults(MLIRContext &context, ArrayRef<Fault> faults) {
  Rules &rules = rulesOf(&context);
  rules = Rules();
  for (Fault fault : faults)
    infoOf(fault).plant(rules);
}

} // namespace shapefuzz
