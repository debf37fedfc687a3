#include "passes/mapping/lane_layout.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "passes/dialect.h"
#include "passes/pass.h"

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr StringLiteral kSizesAttr = "sf.layout_sizes";
constexpr StringLiteral kStridesAttr = "sf.layout_strides";
constexpr StringLiteral kDimAttr = "sf.layout_dim";

AffineMap coordinateMap(MLIRContext *context, const LaneLayout &layout,
                        size_t dim) {
  int64_t stride = layout.strides[dim];
  return AffineMap::get(1, 0,
                        stride == 0
                            ? getAffineConstantExpr(0, context)
                            : getAffineDimExpr(0, context).floorDiv(stride) %
                                  layout.sizes[dim]);
}

struct LaneCoordinate {
  LaneLayout layout;
  size_t dim;
};

/// Nothing unless `apply` has the marks, and computes what they say.
std::optional<LaneCoordinate> readCoordinate(affine::AffineApplyOp apply) {
  LaneLayout layout{llvm::to_vector(perLoop(apply, kSizesAttr)),
                    llvm::to_vector(perLoop(apply, kStridesAttr))};
  auto dim = apply->getAttrOfType<IntegerAttr>(kDimAttr);
  if (!dim || layout.sizes.size() != layout.strides.size() ||
      dim.getValue().uge(layout.sizes.size()) ||
      *llvm::min_element(layout.sizes) < 1 ||
      *llvm::min_element(layout.strides) < 0)
    return std::nullopt;
  size_t position = dim.getValue().getZExtValue();
  if (apply.getMap() != coordinateMap(apply.getContext(), layout, position))
    return std::nullopt;
  return LaneCoordinate{layout, position};
}

struct DelinearizeLaneIds : NamedPass<DelinearizeLaneIds> {
  static constexpr StringLiteral kName = "sf-delinearize-lane-ids";
  static constexpr StringLiteral kSummary =
      "Compute the coordinates of a lane layout by affine.delinearize_index";

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    affine::AffineDelinearizeIndexOp split;
    for (auto apply : collect<affine::AffineApplyOp>()) {
      std::optional<LaneCoordinate> coordinate = readCoordinate(apply);
      std::optional<LaneBasis> basis =
          coordinate ? rulesOf(&getContext()).laneBasis(coordinate->layout)
                     : std::nullopt;
      if (!basis)
        continue;
      Value id = apply.getOperand(0);
      rewriter.setInsertionPoint(apply);
      if (!split || split->getBlock() != apply->getBlock() ||
          split.getLinearIndex() != id ||
          split.getStaticBasis() != ArrayRef(basis->sizes))
        split = affine::AffineDelinearizeIndexOp::create(
            rewriter, apply.getLoc(), id, basis->sizes,
            /*hasOuterBound=*/false);
      rewriter.replaceOp(apply,
                         split.getResult(basis->results[coordinate->dim]));
    }
  }
};

/// The largest value of a delinearized coordinate, whose smallest is 0.
std::optional<int64_t> lastCoordinate(Value value) {
  auto split = value.getDefiningOp<affine::AffineDelinearizeIndexOp>();
  unsigned result = split ? cast<OpResult>(value).getResultNumber() : 0;
  if (result == 0)
    return std::nullopt;
  std::optional<int64_t> size =
      getConstantIntValue(split.getPaddedBasis()[result]);
  return size ? std::optional(*size - 1) : std::nullopt;
}

struct RemoveOneTripLoops : NamedPass<RemoveOneTripLoops> {
  static constexpr StringLiteral kName = "sf-remove-one-trip-loops";
  static constexpr StringLiteral kSummary =
      "Inline loops that start at a delinearized coordinate and run once";

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    for (auto loop : collect<scf::ForOp>()) {
      std::optional<int64_t> lastStart = lastCoordinate(loop.getLowerBound());
      std::optional<int64_t> end = getConstantIntValue(loop.getUpperBound());
      std::optional<int64_t> step = getConstantIntValue(loop.getStep());
      if (!lastStart || !end || !step ||
          !rulesOf(&getContext()).runsOnce(*lastStart, *end, *step))
        continue;
      SmallVector<Value> arguments{loop.getLowerBound()};
      llvm::append_range(arguments, loop.getInitArgs());
      Operation *yield = loop.getBody()->getTerminator();
      rewriter.inlineBlockBefore(loop.getBody(), loop, arguments);
      rewriter.replaceOp(loop, yield->getOperands());
      rewriter.eraseOp(yield);
    }
  }
};

} // namespace

std::optional<LaneBasis> rules::laneBasis(const LaneLayout &layout) {
  auto strideAndSize = [&](size_t dim) {
    return layout.strides[dim] == 0
               ? std::pair<int64_t, int64_t>(1, 1)
               : std::pair(layout.strides[dim], layout.sizes[dim]);
  };
  auto dims = llvm::to_vector(llvm::seq(layout.sizes.size()));
  llvm::sort(dims, [&](size_t left, size_t right) {
    return std::pair(strideAndSize(left), right) <
           std::pair(strideAndSize(right), left);
  });

  LaneBasis basis;
  basis.results.resize(dims.size());
  int64_t covered = 1;
  for (size_t dim : dims) {
    auto [stride, size] = strideAndSize(dim);
    if (stride % covered != 0)
      return std::nullopt;
    if (stride != covered)
      basis.sizes.push_back(stride / covered);
    basis.results[dim] = basis.sizes.size();
    basis.sizes.push_back(size);
    covered = stride * size;
  }
  std::ranges::reverse(basis.sizes);
  for (unsigned &result : basis.results)
    result = basis.sizes.size() - result;
  return basis;
}

bool rules::runsOnce(int64_t lastStart, int64_t end, int64_t step) {
  return lastStart < end && step >= end;
}

SmallVector<Value> createLaneCoordinates(OpBuilder &builder, Location loc,
                                         const LaneLayout &layout) {
  Value id = gpu::ThreadIdOp::create(builder, loc, gpu::Dimension::x);
  SmallVector<Value> coordinates;
  for (size_t dim : llvm::seq(layout.sizes.size())) {
    auto apply = affine::AffineApplyOp::create(
        builder, loc, coordinateMap(builder.getContext(), layout, dim), id);
    apply->setAttr(kSizesAttr, builder.getDenseI64ArrayAttr(layout.sizes));
    apply->setAttr(kStridesAttr, builder.getDenseI64ArrayAttr(layout.strides));
    apply->setAttr(kDimAttr, builder.getI64IntegerAttr(dim));
    coordinates.push_back(apply);
  }
  return coordinates;
}

void enterFirstLane(OpBuilder &builder, Location loc, int64_t waveSize) {
  Value lane = createLaneCoordinates(builder, loc, {{waveSize}, {1}}).front();
  Value isFirst =
      arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::eq, lane,
                            arith::ConstantIndexOp::create(builder, loc, 0));
  auto guard = scf::IfOp::create(builder, loc, isFirst);
  guard->setAttr(kFirstLaneAttr, builder.getI64IntegerAttr(waveSize));
  builder.setInsertionPointToStart(guard.thenBlock());
}

std::optional<int64_t> idleWaveAround(Operation *op) {
  auto size = op->getParentOp()->getAttrOfType<IntegerAttr>(kFirstLaneAttr);
  if (!size || !llvm::hasSingleElement(op->getBlock()->without_terminator()))
    return std::nullopt;
  return size.getValue().getSExtValue();
}

void registerLanePasses() {
  PassRegistration<DelinearizeLaneIds>();
  PassRegistration<RemoveOneTripLoops>();
}

} // namespace shapefuzz
