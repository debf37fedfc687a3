#include "generator/ops/indices.h"
#include "generator/ops/ops.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace shapefuzz {

using namespace mlir;

/// No expression that is drawn here overflows on operands within these bounds.
constexpr Interval kSafeOperand = {-(int64_t{1} << 28), int64_t{1} << 28};

static Value findIndexWithin(ProgramBuilder &b, Interval interval) {
  return b.find([&](Value value) {
    return value.getType().isIndex() && interval.contains(b.boundsOf(value));
  });
}

Value pickIndex(ProgramBuilder &b) {
  if (Value found = findIndexWithin(b, kSafeOperand))
    return found;
  return b.addIndexArgument(b.choose.pick<Interval>(
      {{0, 100}, {-100, 100}, {0, 1000000}, {-1000000, 1000000}}));
}

Value buildApply(ProgramBuilder &b, AffineExpr expr, ValueRange operands) {
  SmallVector<Interval> dims = llvm::map_to_vector(
      operands, [&](Value operand) { return b.boundsOf(operand); });
  return b.bounded(affine::AffineApplyOp::create(
                       b, AffineMap::get(operands.size(), 0, expr), operands),
                   intervalOf(expr, dims));
}

Value indexUpTo(ProgramBuilder &b, int64_t highest) {
  if (highest == 0 || b.choose.chance(25))
    return b.indexConstant(b.choose.between(0, highest));
  if (Value found = findIndexWithin(b, {0, highest}))
    return found;
  if (Value any = findIndexWithin(b, kSafeOperand); any && b.choose.chance(60))
    return buildApply(b, b.getAffineDimExpr(0) % (highest + 1), any);
  return b.addIndexArgument({0, highest});
}

SmallVector<Value> indicesWithin(ProgramBuilder &b, ArrayRef<int64_t> shape) {
  SmallVector<Value> indices;
  for (int64_t size : shape)
    indices.push_back(indexUpTo(b, size - 1));
  return indices;
}

Value drawCondition(ProgramBuilder &b) {
  Value index = pickIndex(b);
  Interval bounds = b.boundsOf(index);
  Value threshold = b.indexConstant(b.choose.between(bounds.low, bounds.high));
  return arith::CmpIOp::create(b, arith::CmpIPredicate(b.choose.between(0, 9)),
                               index, threshold);
}

namespace {
/// Draws affine expressions over a few indices of the pool.
class ExpressionDraft {
public:
  explicit ExpressionDraft(ProgramBuilder &b);
  AffineExpr draw(int depth);
  /// A sum or a difference of two operands.
  AffineExpr drawSum();
  Interval boundsOf(AffineExpr expr) const {
    return intervalOf(expr, bounds, bounds);
  }
  AffineMap mapOf(ArrayRef<AffineExpr> results) const {
    unsigned count = operands.size();
    return AffineMap::get(symbolic ? 0 : count, symbolic ? count : 0, results,
                          b.getContext());
  }

  SmallVector<Value> operands;

private:
  AffineExpr drawOperand();

  ProgramBuilder &b;
  SmallVector<Interval> bounds;
  bool symbolic;
  /// Simplifications need the same constant in several places.
  int64_t favourite;
};
} // namespace

ExpressionDraft::ExpressionDraft(ProgramBuilder &b)
    : b(b), symbolic(b.choose.chance(50)), favourite(b.choose.between(2, 8)) {}

AffineExpr ExpressionDraft::drawOperand() {
  Value operand = pickIndex(b);
  // A value together with what it was computed from is what composition can
  // simplify.
  if (Operation *op = operand.getDefiningOp();
      isa_and_present<affine::AffineApplyOp>(op) && op->getNumOperands() != 0 &&
      llvm::is_contained(operands, operand))
    operand = b.choose.pick(op->getOperands());
  if (!llvm::is_contained(operands, operand)) {
    operands.push_back(operand);
    bounds.push_back(b.boundsOf(operand));
  }
  unsigned position = llvm::find(operands, operand) - operands.begin();
  return symbolic ? b.getAffineSymbolExpr(position)
                  : b.getAffineDimExpr(position);
}

AffineExpr ExpressionDraft::drawSum() {
  AffineExpr lhs = drawOperand();
  AffineExpr rhs = drawOperand();
  if (b.choose.chance(50))
    std::swap(lhs, rhs);
  return b.choose.chance(35) ? lhs - rhs : lhs + rhs;
}

AffineExpr ExpressionDraft::draw(int depth) {
  if (depth == 0)
    return drawOperand();
  AffineExpr lhs = draw(depth - 1);
  int64_t constant = b.choose.chance(40) ? b.choose.between(2, 16) : favourite;
  switch (b.choose.below(12)) {
  case 0:
  case 1:
  case 2:
    return lhs + draw(b.choose.below(depth));
  case 3:
    return lhs - draw(b.choose.below(depth));
  case 4:
  case 5:
    return lhs + b.choose.pick<int64_t>(
                     {1, -1, -1, constant, -constant, constant - 1});
  case 6:
    return lhs * b.choose.pick<int64_t>({constant, constant, -constant, -1});
  case 7:
    return lhs.floorDiv(constant);
  case 8:
    return lhs.ceilDiv(constant);
  case 9:
    return lhs % constant;
  default:
    // Rounding to a multiple, as tiling and padding do.
    return (b.choose.chance(30) ? lhs.ceilDiv(constant)
                                : lhs.floorDiv(constant)) *
           constant;
  }
}

void addAffineApply(ProgramBuilder &b) {
  for (int count = b.choose.between(1, 3); count > 0; --count) {
    ExpressionDraft draft(b);
    AffineExpr expr = b.choose.chance(25)
                          ? draft.drawSum()
                          : draft.draw(b.choose.pick({1, 1, 2, 2, 3, 4}));
    // Inclusive bounds and halos are off by one or two.
    if (b.choose.chance(25))
      expr = expr + b.choose.pick({-1, -1, 1, 2});
    b.offer(b.bounded(
        affine::AffineApplyOp::create(b, draft.mapOf(expr), draft.operands),
        draft.boundsOf(expr)));
  }
}

void addAffineMinMax(ProgramBuilder &b) {
  ExpressionDraft draft(b);
  SmallVector<AffineExpr> results = {draft.draw(b.choose.below(3))};
  bool isMax = b.choose.chance(40);
  Interval bounds = draft.boundsOf(results[0]);
  for (int count = b.choose.between(1, 2); count > 0; --count) {
    results.push_back(b.choose.chance(50)
                          ? draft.draw(b.choose.below(3))
                          : b.getAffineConstantExpr(b.choose.between(0, 16)));
    Interval next = draft.boundsOf(results.back());
    bounds = isMax ? Interval{std::max(bounds.low, next.low),
                              std::max(bounds.high, next.high)}
                   : Interval{std::min(bounds.low, next.low),
                              std::min(bounds.high, next.high)};
  }
  AffineMap map = draft.mapOf(results);
  b.offer(b.bounded(
      isMax ? Value(affine::AffineMaxOp::create(b, map, draft.operands))
            : affine::AffineMinOp::create(b, map, draft.operands),
      bounds));
}

/// The outermost size may be left out.
static SmallVector<OpFoldResult>
mixedBasis(ProgramBuilder &b, ArrayRef<int64_t> basis, bool hasOuterBound) {
  SmallVector<OpFoldResult> mixed;
  for (int64_t size : basis.drop_front(hasOuterBound ? 0 : 1))
    mixed.push_back(b.mixedSize(size));
  return mixed;
}

void addDelinearize(ProgramBuilder &b) {
  Shape basis = b.drawShape({.minRank = 2, .maxRank = 4});
  Value linear = pickIndex(b);
  auto linearize = linear.getDefiningOp<affine::AffineLinearizeIndexOp>();
  // Folds look for a basis that shares its tail with the one before.
  if (linearize && b.choose.chance(70))
    for (auto [size, other] :
         llvm::zip(llvm::reverse(llvm::drop_begin(basis)),
                   llvm::reverse(linearize.getStaticBasis())))
      if (ShapedType::isStatic(other) && !b.choose.chance(20))
        size = other;
  if (b.boundsOf(linear).low < 0)
    linear = indexUpTo(b, product(basis) - 1);
  int64_t inner = product(ArrayRef(basis).drop_front());
  basis.front() = std::max(basis.front(), b.boundsOf(linear).high / inner + 1);

  bool hasOuterBound = !b.choose.chance(40);
  auto op = affine::AffineDelinearizeIndexOp::create(
      b, linear, mixedBasis(b, basis, hasOuterBound), hasOuterBound);
  for (auto [result, size] : llvm::zip(op.getResults(), basis))
    b.offer(b.bounded(result, {0, size - 1}));
}

void addLinearize(ProgramBuilder &b) {
  SmallVector<Value> indices;
  Shape basis;
  Value recent = pickIndex(b);
  if (auto split = recent.getDefiningOp<affine::AffineDelinearizeIndexOp>();
      split && b.choose.chance(70)) {
    indices = split.getResults().drop_front(
        b.choose.below(split.getNumResults() - 1));
    if (b.choose.chance(25))
      b.choose.shuffle(indices);
    for (Value index : indices)
      basis.push_back(b.boundsOf(index).high + (b.choose.chance(15) ? 2 : 1));
  }
  while (indices.size() < 2 || (indices.size() < 4 && b.choose.chance(25))) {
    int64_t position = b.choose.chance(50) ? 0 : indices.size();
    int64_t size = b.drawSize(16);
    basis.insert(basis.begin() + position, size);
    indices.insert(indices.begin() + position, indexUpTo(b, size - 1));
  }
  bool disjoint = b.choose.chance(60);
  auto op = affine::AffineLinearizeIndexOp::create(
      b, indices, mixedBasis(b, basis, !b.choose.chance(40)), disjoint);
  b.offer(b.bounded(op, {0, product(basis) - 1}));
}

void addIndexArithmetic(ProgramBuilder &b) {
  AffineExpr d0 = b.getAffineDimExpr(0), d1 = b.getAffineDimExpr(1);
  Value lhs = pickIndex(b);
  int64_t amount = b.choose.between(1, 8);
  struct Operator {
    StringRef arithName, indexName;
    AffineExpr meaning;
    bool needsNonNegative = false;
  };
  Operator op = b.choose.pick<Operator>(
      {{"arith.addi", "index.add", d0 + d1},
       {"arith.subi", "index.sub", d0 - d1},
       {"arith.muli", "index.mul", d0 * amount},
       {"arith.floordivsi", "index.floordivs", d0.floorDiv(amount)},
       {"arith.ceildivsi", "index.ceildivs", d0.ceilDiv(amount)},
       {"arith.divui", "index.divu", d0.floorDiv(amount), true},
       {"arith.divsi", "index.divs", d0.floorDiv(amount), true},
       {"arith.remui", "index.remu", d0 % amount, true},
       {"arith.remsi", "index.rems", d0 % amount, true}});
  if (op.needsNonNegative && b.boundsOf(lhs).low < 0)
    lhs = indexUpTo(b, 100);
  Value rhs = op.meaning.isFunctionOfDim(1) && b.choose.chance(60)
                  ? pickIndex(b)
                  : b.indexConstant(amount);
  StringRef name = b.choose.chance(25) ? op.indexName : op.arithName;
  Operation *built =
      b.create(b.getLoc(), b.getStringAttr(name), {lhs, rhs}, b.getIndexType());
  b.offer(
      b.bounded(built->getResult(0),
                intervalOf(op.meaning, {b.boundsOf(lhs), b.boundsOf(rhs)})));
}

void addDim(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 1});
  Shape shape = b.shapeOf(source);
  int64_t dim = b.choose.below(shape.size());
  b.offer(b.bounded(tensor::DimOp::create(b, source, b.indexConstant(dim)),
                    {shape[dim], shape[dim]}));
}

} // namespace shapefuzz
