// The affine dialect, but for its loops.

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IntegerSet.h"
#include "oracle/interpreter/affine_program.h"
#include "oracle/interpreter/memrefs.h"
#include "oracle/interpreter/op_table.h"

namespace shapefuzz::interpreter {

using namespace mlir;
using namespace mlir::affine;

namespace {

/// Sets the results from the values of the operands. These ops are pure, so an
/// operand that has no value only leaves them without one.
template <typename Compute>
void computeIndices(const Execution &at, Compute compute) {
  Shape operands;
  Scalar worst;
  for (const Slot &operand : at.instruction.operands) {
    operands.push_back(at.scalar(operand).signedValue());
    if (!at.scalar(operand).isDefined())
      worst = worseOf(worst, at.scalar(operand));
  }
  for (const Slot &result : at.instruction.results)
    at.scalar(result) = worst.isSymbolic() ? Scalar::unknownTerm() : worst;
  if (!worst.hasValue())
    return;
  compute(Indices(operands));
  if (!worst.isDefined())
    for (const Slot &result : at.instruction.results)
      at.scalar(result) = at.scalar(result).notJudgedIf(true);
}

template <typename Op>
void applyOrExtreme(Execution &at, Op op) {
  computeIndices(at, [&](Indices operands) {
    Shape values = at.cached([&] {
                       return AffineProgram(op.getMap());
                     }).evaluate(at, operands);
    if (values.empty())
      return at.undefined("its map has no result");
    at.setIndex(std::is_same_v<Op, AffineMaxOp> ? *llvm::max_element(values)
                                                : *llvm::min_element(values));
  });
}

Shape basisOf(Indices staticBasis, Indices dynamicBasis) {
  Shape basis(staticBasis);
  for (int64_t &size : basis)
    if (ShapedType::isDynamic(size))
      size = dynamicBasis.consume_front();
  return basis;
}

void delinearizeIndex(Execution &at, AffineDelinearizeIndexOp op) {
  // This holds even when the index is poison. The verifier sees static sizes.
  for (auto [number, operand] :
       llvm::enumerate(llvm::drop_begin(at.instruction.operands))) {
    Scalar size = at.scalar(operand);
    if (!size.hasValue() || size.signedValue() > 0)
      continue;
    std::string cause = "the basis element " +
                        std::to_string(size.signedValue()) + " is not positive";
    // Nothing is divided by the outer bound.
    bool isOuterBound = number == 0 && op.hasOuterBound() &&
                        ShapedType::isDynamic(op.getStaticBasis().front());
    if (size.bits == 0 && !isOuterBound)
      at.trap(cause);
    at.undefined(cause);
  }
  if (at.failed())
    return;
  computeIndices(at, [&](Indices operands) {
    Shape basis = basisOf(op.getStaticBasis(), operands.drop_front());
    int64_t rest = operands.front();
    int64_t stride = 1;
    for (size_t i = op.getNumResults(); i-- > 1;) {
      int64_t size = basis.pop_back_val();
      if (llvm::MulOverflow(stride, size, stride))
        return at.undefined("the product of the basis overflows");
      at.scalar(at.result(i)) = Scalar::ofInteger(llvm::mod(rest, size));
      rest = llvm::divideFloorSigned(rest, size);
    }
    at.set(Scalar::ofInteger(rest));
    if (basis.empty() || (rest >= 0 && rest < basis.front()))
      return;
    // Canonicalization takes the outer bound as a promise about the whole
    // index, and may give any digit of the original that bound.
    for (size_t i = at.machine.options.isOriginal ? op.getNumResults() : 1;
         i-- > 0;)
      at.scalar(at.result(i)) = Scalar::poison();
  });
}

/// The op is documented both in nested form and as a sum of digits times
/// strides, in no fixed order. Overflow in either is undefined.
bool overflowsAsSum(Indices digits, Indices innerSizes) {
  int64_t stride = 1, positive = 0, negative = 0;
  for (size_t i = digits.size(); i-- > 0;) {
    int64_t term = 0;
    if (llvm::MulOverflow(digits[i], stride, term))
      return true;
    int64_t &total = term < 0 ? negative : positive;
    if (llvm::AddOverflow(total, term, total) ||
        (i > 0 && llvm::MulOverflow(stride, innerSizes[i - 1], stride)))
      return true;
  }
  return false;
}

void linearizeIndex(Execution &at, AffineLinearizeIndexOp op) {
  computeIndices(at, [&](Indices operands) {
    Indices digits = operands.take_front(op.getMultiIndex().size());
    Shape basis =
        basisOf(op.getStaticBasis(), operands.drop_front(digits.size()));
    bool isDisjoint = basis.size() < digits.size() || digits[0] < basis[0];
    Indices innerSizes = Indices(basis).take_back(digits.size() - 1);
    if (overflowsAsSum(digits, innerSizes))
      return at.undefined("the index overflows");
    int64_t sum = digits.front();
    for (auto [digit, size] : llvm::zip(digits.drop_front(), innerSizes)) {
      isDisjoint &= digit >= 0 && digit < size;
      if (llvm::MulOverflow(sum, size, sum) ||
          llvm::AddOverflow(sum, digit, sum))
        return at.undefined("the index overflows");
    }
    at.set(op.getDisjoint() && !isDisjoint ? Scalar::poison()
                                           : Scalar::ofInteger(sum));
  });
}

void ifOp(Execution &at, AffineIfOp op) {
  IntegerSet set = op.getIntegerSet();
  Shape values =
      at.cached([&] {
          return AffineProgram(set.getConstraints(), set.getNumDims());
        }).evaluate(at, at.indices(op.getOperands()));
  bool holds = true;
  for (auto [i, value] : llvm::enumerate(values))
    holds &= set.isEq(i) ? value == 0 : value >= 0;
  at.bind(at.instruction.results, at.runAndYield(holds ? 0 : 1));
}

template <typename Op>
Shape subscriptsOf(const Execution &at, Op op) {
  return applyMap(at, op.getAffineMap(), at.indices(op.getMapOperands()));
}

void load(Execution &at, AffineLoadOp op) {
  loadElement(at, at.shaped(op.getMemRef()), subscriptsOf(at, op));
}

void store(Execution &at, AffineStoreOp op) {
  storeElement(at, at.slot(op.getValue()), at.shaped(op.getMemRef()),
               subscriptsOf(at, op));
}

void vectorLoad(Execution &at, AffineVectorLoadOp op) {
  loadVector(at, at.shaped(op.getMemRef()), subscriptsOf(at, op));
}

void vectorStore(Execution &at, AffineVectorStoreOp op) {
  storeVector(at, at.shaped(op.getValue()), at.shaped(op.getMemRef()),
              subscriptsOf(at, op));
}

} // namespace

void addAffineOps(OpTable &table) {
  table.add<applyOrExtreme<AffineApplyOp>, applyOrExtreme<AffineMinOp>,
            applyOrExtreme<AffineMaxOp>, delinearizeIndex, linearizeIndex, ifOp,
            load, store, vectorLoad, vectorStore>();
  table.addInert({"affine.yield", "affine.prefetch"});
  table.allowVectorElements({"affine.load", "affine.store"});
}

} // namespace shapefuzz::interpreter
