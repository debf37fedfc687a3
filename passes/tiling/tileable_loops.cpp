#include "passes/tiling/tileable_loops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace shapefuzz {

using namespace mlir;

static bool isIncreasingSum(AffineExpr expr) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue() >= 0;
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return isa<AffineDimExpr>(expr);
  return (expr.getKind() == AffineExprKind::Add ||
          expr.getKind() == AffineExprKind::Mul) &&
         isIncreasingSum(binary.getLHS()) && isIncreasingSum(binary.getRHS());
}

bool isTileable(AffineMap map) {
  return llvm::all_of(map.getResults(), isIncreasingSum);
}

bool isTileable(linalg::LinalgOp op) {
  return llvm::all_of(op.getIndexingMapsArray(),
                      [](AffineMap map) { return isTileable(map); });
}

SmallVector<unsigned> distributableLoops(linalg::LinalgOp op) {
  SmallVector<unsigned> loops;
  if (!isTileable(op) || llvm::is_contained(op.getStaticLoopRanges(), 0))
    return loops;
  op.getParallelDims(loops);
  llvm::erase_if(loops, [&](unsigned loop) {
    return llvm::any_of(op.getDpsInitsMutable(), [&](OpOperand &init) {
      return !op.getMatchingIndexingMap(&init).getResultPosition(
          getAffineDimExpr(loop, op.getContext()));
    });
  });
  return loops;
}

Operation *findCombiner(linalg::LinalgOp op) {
  if (op.getNumDpsInits() != 1)
    return nullptr;
  BlockArgument accumulator = op.getRegionOutputArgs().front();
  if (!accumulator.hasOneUse() || !accumulator.getType().isIntOrFloat())
    return nullptr;
  Operation *combiner = *accumulator.user_begin();
  bool isYielded =
      op.getBlock()->getTerminator()->getOperand(0).getDefiningOp() == combiner;
  bool reassociates =
      isa<arith::AddFOp, arith::MulFOp, arith::MaximumFOp, arith::MinimumFOp,
          arith::MaxNumFOp, arith::MinNumFOp, arith::AddIOp, arith::MulIOp,
          arith::AndIOp, arith::OrIOp, arith::XOrIOp, arith::MaxSIOp,
          arith::MinSIOp, arith::MaxUIOp, arith::MinUIOp>(combiner);
  // Another order of the sum may overflow where the program's does not.
  auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(combiner);
  bool wraps =
      !flags || !(flags.hasNoSignedWrap() || flags.hasNoUnsignedWrap());
  return isYielded && reassociates && wraps && combiner->hasOneUse() ? combiner
                                                                     : nullptr;
}

bool isReorderableReduction(linalg::LinalgOp op) {
  SmallVector<unsigned> loops;
  op.getReductionDims(loops);
  return !loops.empty() && findCombiner(op) &&
         llvm::none_of(loops, [&](unsigned loop) {
           return op.getIndexingMapsArray().back().isFunctionOfDim(loop);
         });
}

static std::optional<int64_t>
boundOf(const ValueBoundsConstraintSet::Variable &variable) {
  return ValueBoundsConstraintSet::computeConstantBound(
      presburger::BoundType::UB, variable, /*stopCondition=*/nullptr,
      /*closedUB=*/true);
}

std::optional<int64_t> upperBound(OpFoldResult size) {
  if (std::optional<int64_t> constant = getConstantIntValue(size))
    return constant;
  return boundOf(size);
}

std::optional<int64_t> elementBound(Value shaped) {
  std::optional<int64_t> count = 1;
  for (auto [dim, size] :
       llvm::enumerate(cast<ShapedType>(shaped.getType()).getShape())) {
    std::optional<int64_t> bound = size;
    if (ShapedType::isDynamic(size))
      bound = boundOf({shaped, static_cast<int64_t>(dim)});
    if (!bound || !count)
      return std::nullopt;
    count = llvm::checkedMul(*count, std::max<int64_t>(*bound, 0));
  }
  return count;
}

Level levelOf(Operation *op) {
  auto loop = op->getParentOfType<scf::ForallOp>();
  if (!loop)
    return Level::Host;
  return loop->getParentOfType<scf::ForallOp>() ? Level::Thread : Level::Block;
}

} // namespace shapefuzz
