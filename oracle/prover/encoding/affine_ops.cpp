#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "oracle/prover/encoding/encoder.h"

using namespace mlir;

namespace shapefuzz::encoding {
namespace {

/// The values of an op's operands. These ops are pure, so a poison operand
/// makes their results poison and lifts their requirements.
class PureOperands {
public:
  PureOperands(Encoder &encoder, Operation *op)
      : poison(anyPoison(encoder, op)), encoder(encoder),
        guard(encoder, !poison) {}

  Term operator()(OpFoldResult value) const {
    auto operand = dyn_cast<Value>(value);
    return operand ? encoder.scalar(operand).value : encoder.index(value);
  }
  template <typename Values>
  Terms all(const Values &values) const {
    return llvm::map_to_vector<4>(values, std::cref(*this));
  }

  const Term poison;

private:
  static Term anyPoison(Encoder &encoder, Operation *op) {
    Term poison = encoder.number(0);
    for (Value operand : op->getOperands())
      poison = poison || encoder.scalar(operand).poison;
    return poison;
  }

  Encoder &encoder;
  Encoder::Guard guard;
};

template <typename Op, Term (*Combine)(Term, Term)>
void encodeMap(Encoder &encoder, Op op) {
  PureOperands in(encoder, op);
  Terms results =
      encoder.evaluate(op.getAffineMap(), in.all(op->getOperands()));
  if (results.empty())
    return encoder.fail("the map has no result");
  Term value = results.front();
  for (Term result : llvm::drop_begin(results))
    value = Combine(value, result);
  encoder.defineScalar(op, {value, in.poison});
}

/// One size for each coordinate; the first is a stand-in without an outer
/// bound.
template <typename Op>
Terms basisOf(const PureOperands &in, Op op) {
  Terms basis = in.all(op.getMixedBasis());
  if (!op.hasOuterBound())
    basis.insert(basis.begin(), in.poison.number(1));
  return basis;
}

/// The documentation lets a pass draw conclusions from an outer bound, and does
/// not say what happens beyond it. So the first function is held to it, and the
/// second is computed as if it had none.
void relyOnOuterBound(Encoder &encoder, Term isWithinBound) {
  constexpr const char *kSentence =
      "An index with an outer bound in affine.delinearize_index or "
      "affine.linearize_index stays within it.";
  if (encoder.role == Role::Before)
    encoder.assume(isWithinBound, kSentence);
  else if (!isWithinBound.is(1))
    encoder.words.noteAssumption(kSentence);
}

void encodeDelinearize(Encoder &encoder, affine::AffineDelinearizeIndexOp op) {
  // This holds even when the index is poison. The verifier sees static sizes.
  for (Value size : op.getDynamicBasis())
    encoder.require(encoder.scalar(size).poison ||
                        isPositive(encoder.scalar(size).value),
                    "a basis element is not positive");
  PureOperands in(encoder, op);
  Terms basis = basisOf(in, op);
  Term position = in(op.getLinearIndex());
  logic::Arena &arena = encoder.words.arena;
  encoder.requireNoOverflow(productOf(arena, TermRange(basis).drop_front()),
                            /*isObservable=*/true);
  if (op.hasOuterBound())
    relyOnOuterBound(encoder, isBelow(position, productOf(arena, basis)));
  for (auto [result, coordinate] :
       llvm::zip(op.getResults(), delinearize(position, basis)))
    encoder.defineScalar(result, {coordinate, in.poison});
}

/// The op is documented both in nested form and as a sum of coordinates times
/// strides, in no fixed order. Up to two coordinates, the forms are the same.
void requireNoOverflowAsSum(Encoder &encoder, TermRange coordinates,
                            TermRange basis) {
  if (coordinates.size() <= 2)
    return;
  Term zero = encoder.number(0);
  Term positive = zero, negative = zero;
  for (auto [i, coordinate] : llvm::enumerate(coordinates)) {
    Term stride = productOf(encoder.words.arena, basis.drop_front(i + 1));
    encoder.requireNoOverflow(stride, /*isObservable=*/false);
    positive = positive + logic::max(coordinate * stride, zero);
    negative = negative + logic::min(coordinate * stride, zero);
  }
  encoder.requireNoOverflow(positive, /*isObservable=*/false);
  encoder.requireNoOverflow(negative, /*isObservable=*/false);
}

void encodeLinearize(Encoder &encoder, affine::AffineLinearizeIndexOp op) {
  PureOperands in(encoder, op);
  Terms basis = basisOf(in, op);
  Terms coordinates = in.all(op.getMultiIndex());
  Term poison = in.poison;
  if (op.getDisjoint() && !coordinates.empty()) {
    for (auto [coordinate, size] :
         llvm::drop_begin(llvm::zip(coordinates, basis)))
      poison = poison || !isBelow(coordinate, size);
    if (op.hasOuterBound())
      poison = poison || basis[0] <= coordinates[0];
  } else if (op.hasOuterBound() && !coordinates.empty()) {
    relyOnOuterBound(encoder, coordinates[0] < basis[0]);
  }
  requireNoOverflowAsSum(encoder, coordinates, basis);
  Term position = encoder.number(0);
  for (auto [coordinate, size] : llvm::zip(coordinates, basis)) {
    encoder.requireNoOverflow(position * size, /*isObservable=*/false);
    position = position * size + coordinate;
    encoder.requireNoOverflow(position, /*isObservable=*/false);
  }
  encoder.requireNoOverflow(position, /*isObservable=*/true);
  encoder.defineScalar(op, {position, poison});
}

} // namespace

void addAffineOps(OpRules &rules) {
  rules.add(encodeMap<affine::AffineApplyOp, logic::min>);
  rules.add(encodeMap<affine::AffineMinOp, logic::min>);
  rules.add(encodeMap<affine::AffineMaxOp, logic::max>);
  rules.add(encodeDelinearize);
  rules.add(encodeLinearize);
}

} // namespace shapefuzz::encoding
