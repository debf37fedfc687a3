// Vector ops that combine elements. A `vector.mask` around one has the shape of
// its iteration space, and leaves steps out.

#include "oracle/interpreter/combiner.h"
#include "oracle/interpreter/op_table.h"

namespace shapefuzz::interpreter {

using namespace mlir;
using namespace mlir::vector;

namespace {

/// Combines `term` into `total`, unless the mask is off at `point`.
void accumulate(const Execution &at, CombiningKind kind, Scalar &total,
                const Scalar &term, Indices point) {
  auto combined = [&] {
    ElementType type = at.result().type;
    Scalar next = combine(kind, total, term, type);
    bool isPoison =
        at.instruction.fastMath != arith::FastMathFlags::none &&
        (breaksFastMath(at, term, type) || breaksFastMath(at, next, type));
    return isPoison ? Scalar::poison() : next;
  };
  if (!at.frame.mask) {
    total = combined();
    return;
  }
  Scalar isOn = at.load(
      *at.frame.mask->buffer,
      at.frame.mask->positionOf(point.take_front(at.frame.mask->rank())));
  total = dependingOn(isOn, [&] { return isOn.bits ? combined() : total; });
}

/// A copy of the accumulator to add to, of rank 0 for a scalar.
Shaped accumulatorOf(const Execution &at, Value accumulator) {
  return at.slot(accumulator).isShaped ? at.destination(accumulator)
                                       : at.asShaped(accumulator);
}

void reduction(Execution &at, ReductionOp op) {
  const Shaped &source = at.shaped(op.getVector());
  Scalar total = op.getAcc() ? at.scalar(op.getAcc())
                             : identityOf(op.getKind(), source.type());
  if (op.getAcc() && breaksFastMath(at, total, source.type()))
    total = Scalar::poison();
  at.forEachIndex(source.sizes, [&](const Shape &lane) {
    accumulate(at, op.getKind(), total, source.at(lane), lane);
  });
  // With no lane on, the result is the identity, which may be such a value.
  at.set(breaksFastMath(at, total, source.type()) ? Scalar::poison() : total);
}

void multiReduction(Execution &at, MultiDimReductionOp op) {
  const Shaped &source = at.shaped(op.getSource());
  Shaped totals = accumulatorOf(at, op.getAcc());
  Shaped byPoint = totals;
  for (int64_t dim : llvm::seq<int64_t>(source.rank()))
    if (llvm::is_contained(op.getReductionDims(), dim))
      byPoint.strides.insert(byPoint.strides.begin() + dim, 0);
  at.forEachIndex(source.sizes, [&](const Shape &point) {
    accumulate(at, op.getKind(), byPoint.at(point), source.at(point), point);
  });
  at.set(std::move(totals));
}

/// The product of two elements in the type of the result.
Scalar productAt(const Execution &at, const Shaped &lhs, const Shaped &rhs,
                 Indices point) {
  ElementType type = at.result().type;
  return combine(CombiningKind::MUL, promote(lhs.at(point), lhs.type(), type),
                 promote(rhs.at(point), rhs.type(), type), type);
}

/// `operand`, indexed by the loops of `map`, whose sizes it adds to `trips`.
Shaped byLoops(const Execution &at, const Shaped &operand, AffineMap map,
               Shape &trips) {
  Shaped view = {operand.buffer, 0, {}, Shape(trips.size(), 0)};
  for (auto [dim, result] : llvm::enumerate(map.getResults())) {
    unsigned loop = cast<AffineDimExpr>(result).getPosition();
    if (trips[loop] >= 0 && trips[loop] != operand.sizes[dim])
      at.undefined("its operands disagree on the size of a loop");
    trips[loop] = operand.sizes[dim];
    view.strides[loop] = operand.strides[dim];
  }
  return view;
}

void contract(Execution &at, ContractionOp op) {
  const auto &maps = at.cached([&] { return op.getIndexingMapsArray(); });
  Shaped totals = accumulatorOf(at, op.getAcc());
  Shape trips(maps.front().getNumDims(), -1);
  Shaped lhs = byLoops(at, at.shaped(op.getLhs()), maps[0], trips);
  Shaped rhs = byLoops(at, at.shaped(op.getRhs()), maps[1], trips);
  Shaped byPoint = byLoops(at, totals, maps[2], trips);
  if (lhs.type().isFloat() != totals.type().isFloat())
    return at.unsupported("it mixes integers and floats");
  CombiningKind kind = op.getKind();
  at.forEachIndex(trips, [&](const Shape &point) {
    accumulate(at, kind, byPoint.at(point), productAt(at, lhs, rhs, point),
               point);
  });
  at.set(std::move(totals));
}

void outerProduct(Execution &at, OuterProductOp op) {
  Indices sizes = op.getResultVectorType().getShape();
  Shaped lhs = at.shaped(op.getLhs());
  lhs.strides.resize(sizes.size());
  Shaped rhs = at.asShaped(op.getRhs()).broadcast(sizes);
  at.generate(sizes, [&](const Shape &point) {
    Scalar product = productAt(at, lhs, rhs, point);
    if (!op.getAcc())
      return product;
    Scalar total = at.shaped(op.getAcc()).at(point);
    accumulate(at, op.getKind(), total, product, point);
    return total;
  });
}

void scan(Execution &at, ScanOp op) {
  const Shaped &source = at.shaped(op.getSource());
  Shaped totals = at.destination(op.getInitialValue());
  uint64_t dim = op.getReductionDim();
  Shaped byPoint = totals;
  byPoint.strides.insert(byPoint.strides.begin() + dim, 0);
  at.generate(source.sizes, [&](const Shape &point) {
    // Only an exclusive scan starts from the initial value.
    Scalar &total = byPoint.at(point);
    Shape from = point;
    from[dim] -= op.getInclusive() ? 0 : 1;
    if (point[dim] > 0)
      total = combine(op.getKind(), total, source.at(from), source.type());
    else if (op.getInclusive())
      total = source.at(point);
    return total;
  });
  at.set(std::move(totals), 1);
}

} // namespace

void addVectorReductionOps(OpTable &table) {
  table.add<reduction, multiReduction, contract, outerProduct, scan>();
}

} // namespace shapefuzz::interpreter
