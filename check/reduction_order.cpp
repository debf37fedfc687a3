#include "check/reduction_order.h"

#include "mlir/Dialect/Math/IR/Math.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// The values of a body that follow from `roots`.
DenseSet<Value> dependentsOf(SmallVector<Value> roots, Block &body) {
  DenseSet<Value> found;
  while (!roots.empty())
    if (Value value = roots.pop_back_val(); found.insert(value).second)
      for (Operation *user : value.getUsers())
        llvm::append_range(roots,
                           body.findAncestorOpInBlock(*user)->getResults());
  return found;
}

/// One step from an accumulator to its next value.
struct Link {
  Value accumulator;
  /// Steps of one kind commute with each other.
  StringRef kind;
};

/// An integer minimum or maximum, spelled as a comparison and a choice.
bool picksAnExtreme(arith::SelectOp select) {
  auto test = select.getCondition().getDefiningOp<arith::CmpIOp>();
  return test && test.getPredicate() != arith::CmpIPredicate::eq &&
         test.getPredicate() != arith::CmpIPredicate::ne &&
         std::ranges::is_permutation(
             std::array<Value, 2>{test.getLhs(), test.getRhs()},
             std::array<Value, 2>{select.getTrueValue(),
                                  select.getFalseValue()});
}

std::optional<Link> linkOf(Operation *op, const DenseSet<Value> &carried) {
  auto select = dyn_cast<arith::SelectOp>(op);
  SmallVector<Value> fed = llvm::filter_to_vector(
      ValueRange(op->getOperands().drop_front(select ? 1 : 0)),
      [&](Value operand) { return carried.contains(operand); });
  if (fed.size() != 1)
    return std::nullopt;
  if (isa<arith::AddIOp, arith::AddFOp>(op) ||
      (isa<arith::SubIOp, arith::SubFOp>(op) && fed[0] == op->getOperand(0)) ||
      (isa<math::FmaOp>(op) && fed[0] == op->getOperand(2)))
    return Link{fed[0], "sum"};
  if (isa<arith::MulIOp, arith::MulFOp, arith::AndIOp, arith::OrIOp,
          arith::XOrIOp, arith::MinSIOp, arith::MaxSIOp, arith::MinUIOp,
          arith::MaxUIOp, arith::MinimumFOp, arith::MaximumFOp,
          arith::MinNumFOp, arith::MaxNumFOp>(op))
    return Link{fed[0], op->getName().getStringRef()};
  // It has no kind that a second step could share.
  if (select && picksAnExtreme(select))
    return Link{fed[0], ""};
  return std::nullopt;
}

bool combinesInAnyOrder(Value next, BlockArgument old,
                        const DenseSet<Value> &carried) {
  if (next.getParentBlock() != old.getOwner() ||
      next.getDefiningOp<arith::ConstantOp>())
    return true;
  std::optional<StringRef> kind;
  while (Operation *op = next.getDefiningOp()) {
    std::optional<Link> link = linkOf(op, carried);
    if (!link || (kind && (kind->empty() || kind != link->kind)))
      return false;
    kind = link->kind;
    next = link->accumulator;
  }
  return next == old;
}

/// Whether `condition` is a strict comparison of `lhs` with `rhs`, and which.
Attribute strictTestOf(Value condition, Value lhs, Value rhs) {
  Operation *test = condition.getDefiningOp();
  if (!isa_and_present<arith::CmpIOp, arith::CmpFOp>(test) ||
      test->getOperand(0) != lhs || test->getOperand(1) != rhs)
    return {};
  using Int = arith::CmpIPredicate;
  using Float = arith::CmpFPredicate;
  auto integers = dyn_cast<arith::CmpIOp>(test);
  bool isStrict =
      integers ? llvm::is_contained({Int::sgt, Int::slt, Int::ugt, Int::ult},
                                    integers.getPredicate())
               : llvm::is_contained({Float::OGT, Float::OLT},
                                    cast<arith::CmpFOp>(test).getPredicate());
  return isStrict ? test->getAttr("predicate") : Attribute();
}

/// An extreme and its position, where a tie goes to the extreme position.
bool findsAnExtremeAndItsPlace(ValueRange next, ValueRange old,
                               const DenseSet<Value> &carried) {
  if (next.size() != 2 || old.size() != 2)
    return false;
  auto best = next[0].getDefiningOp<arith::SelectOp>();
  auto place = next[1].getDefiningOp<arith::SelectOp>();
  if (!best || !place || best.getCondition() != place.getCondition() ||
      best.getFalseValue() != old[0])
    return false;
  Value element = best.getTrueValue();
  Value position = place.getTrueValue();
  Attribute wins = strictTestOf(best.getCondition(), element, old[0]);
  auto otherwise = place.getFalseValue().getDefiningOp<arith::SelectOp>();
  if (!wins || !otherwise || carried.contains(element) ||
      carried.contains(position) ||
      strictTestOf(otherwise.getCondition(), old[0], element) != wins ||
      otherwise.getTrueValue() != old[1])
    return false;
  Operation *tie = otherwise.getFalseValue().getDefiningOp();
  return isa_and_present<arith::MinSIOp, arith::MinUIOp, arith::MaxSIOp,
                         arith::MaxUIOp>(tie) &&
         llvm::is_contained(tie->getOperands(), position) &&
         llvm::is_contained(tie->getOperands(), old[1]);
}

} // namespace

bool mayDependOnOrder(linalg::LinalgOp op) {
  SmallVector<unsigned> reductions;
  op.getReductionDims(reductions);
  SmallVector<int64_t> extents = op.getStaticLoopRanges();
  SmallVector<OpOperand *> folded;
  SmallVector<Value> olds;
  for (OpOperand &init : op.getDpsInitsMutable())
    if (llvm::any_of(reductions, [&](unsigned loop) {
          return extents[loop] != 1 &&
                 !llvm::is_contained(
                     op.getMatchingIndexingMap(&init).getResults(),
                     getAffineDimExpr(loop, op.getContext()));
        })) {
      folded.push_back(&init);
      olds.push_back(op.getMatchingBlockArgument(&init));
    }
  DenseSet<Value> carried = dependentsOf(olds, *op.getBlock());
  if (findsAnExtremeAndItsPlace(op.getBlock()->getTerminator()->getOperands(),
                                olds, carried))
    return false;
  return llvm::any_of(op.getDpsInitsMutable(), [&](OpOperand &init) {
    Value next = op.getMatchingYieldValue(&init)->get();
    return llvm::is_contained(folded, &init)
               ? !combinesInAnyOrder(next, op.getMatchingBlockArgument(&init),
                                     carried)
               : carried.contains(next);
  });
}

} // namespace shapefuzz
