// The ops of arith, index and ub, on scalars and on each element.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracle/prover/encoding/encoder.h"

using namespace mlir;

namespace shapefuzz::encoding {
namespace {

using logic::Kind;
using logic::powerOfTwo;

unsigned widthOf(Value value) {
  return encodedElementOf(value.getType())->width;
}

/// The bits of an integer, and the two ways to read them.
struct Integer {
  Term bits;
  unsigned width;

  Term asSigned() const { return width == 1 ? -bits : bits; }
  Term asUnsigned() const {
    if (width == 1 || bits->range.low >= 0)
      return bits;
    return floorMod(bits, bits.number(powerOfTwo(width)));
  }
};

Term truncate(Term value, unsigned width) {
  return width == 1 ? floorMod(value, value.number(2)) : wrap(value, width);
}

/// One element of an elementwise op on integers.
struct Application {
  Encoder &encoder;
  Operation *op;
  SmallVector<Scalar, 3> operands;
  /// It starts as "some operand is poison".
  Term poison;

  Integer in(unsigned position) const {
    return {operands[position].value, widthOf(op->getOperand(position))};
  }
  Term signedIn(unsigned position) const { return in(position).asSigned(); }
  Term unsignedIn(unsigned position) const { return in(position).asUnsigned(); }
  unsigned width() const { return widthOf(op->getResult(0)); }
  void poisonUnless(Term condition) { poison = poison || !condition; }
  Scalar result(Term value) const { return {truncate(value, width()), poison}; }
  /// For a value that fits wherever the result is not poison.
  Scalar fitting(Term value) const {
    return width() == 1 ? result(value) : Scalar{value, poison};
  }
};

using Semantics = Scalar (*)(Application &);

void encodeElementwise(Encoder &encoder, Operation *op, Value result,
                       Semantics semantics) {
  Terms sizes;
  for (Value operand : op->getOperands())
    if (isa<ShapedType>(operand.getType())) {
      Terms own = encoder.get(operand).sizes;
      if (sizes.empty())
        sizes = own;
      encoder.requireSameSizes(sizes, own);
    }
  Array array = encoder.words.makeUndefined(sizes);
  Application element{encoder, op, {}, encoder.number(0)};
  for (Value operand : op->getOperands()) {
    Array in = encoder.get(operand);
    element.operands.push_back(in.rank() == 0 ? in.element
                                              : in.at(array.index));
    element.poison = element.poison || element.operands.back().poison;
  }
  {
    Encoder::Guard guard(encoder, array.hasElements());
    array.element = semantics(element);
  }
  encoder.define(result, std::move(array));
}

/// `semantics` has one function for each result.
OpRules::Rule elementwise(std::vector<Semantics> semantics) {
  return {[semantics = std::move(semantics)](Encoder &encoder, Operation *op) {
            for (auto [result, one] : llvm::zip(op->getResults(), semantics))
              encodeElementwise(encoder, op, result, one);
          },
          [](Operation *op, const Policy &) {
            return llvm::none_of(op->getOperandTypes(),
                                 llvm::IsaPred<MemRefType>);
          }};
}

/// `compute` gets either reading of the operands, and gives the exact result.
Scalar
withOverflowFlags(Application &a,
                  function_ref<Term(Term (Integer::*)() const)> compute) {
  auto flagged = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(a.op);
  if (flagged && flagged.hasNoUnsignedWrap())
    a.poisonUnless(isWithin(compute(&Integer::asUnsigned),
                            {0, powerOfTwo(a.width()) - 1}));
  Term exact = compute(&Integer::asSigned);
  if (!flagged || !flagged.hasNoSignedWrap())
    return a.result(exact);
  a.poisonUnless(isWithin(exact, Range::ofSigned(a.width())));
  return a.fitting(exact);
}

template <typename Operator>
Scalar ring(Application &a) {
  return withOverflowFlags(a, [&](auto read) {
    return Operator()((a.in(0).*read)(), (a.in(1).*read)());
  });
}

Scalar truncateInteger(Application &a) {
  return withOverflowFlags(a, [&](auto read) { return (a.in(0).*read)(); });
}

/// Two to the power of the shift, which is poison from the width on.
Term shiftFactor(Application &a) {
  Term amount = a.in(1).bits;
  a.poisonUnless(isWithin(amount, {0, a.width() - 1}));
  Term factor = amount.number(1);
  for (unsigned weight = 1; weight < a.width(); weight *= 2) {
    Term bit =
        floorMod(floorDiv(amount, amount.number(weight)), amount.number(2));
    factor = factor * select(isPositive(bit), amount.number(powerOfTwo(weight)),
                             amount.number(1));
  }
  return factor;
}

Scalar shiftLeft(Application &a) {
  Term factor = shiftFactor(a);
  return withOverflowFlags(
      a, [&](auto read) { return (a.in(0).*read)() * factor; });
}

void checkExact(Application &a, Term dividend, Term divisor) {
  if (a.op->getInherentAttr("isExact").value_or(nullptr))
    a.poisonUnless(isZero(floorMod(dividend, divisor)));
}

template <Term (Integer::*Read)() const>
Scalar shiftRight(Application &a) {
  Term factor = shiftFactor(a);
  checkExact(a, a.signedIn(0), factor);
  return a.result(floorDiv((a.in(0).*Read)(), factor));
}

void requireDivisor(Application &a) {
  a.encoder.require(!a.operands[1].poison, "a divisor is poison");
  a.encoder.require(!isZero(a.in(1).bits), "division by zero");
}

void requireSignedDivisor(Application &a) {
  requireDivisor(a);
  a.encoder.require(a.operands[0].poison || !isZero(a.signedIn(1) + 1) ||
                        isPositive(a.signedIn(0) + powerOfTwo(a.width() - 1)),
                    "a signed division overflows");
}

Term magnitude(Term x) { return select(isNonNegative(x), x, -x); }

/// It takes a positive divisor.
Term truncatingDiv(Term a, Term b) {
  return select(isNonNegative(a), floorDiv(a, b), -floorDiv(-a, b));
}

template <Term (*Divide)(Term, Term)>
Scalar divideSigned(Application &a) {
  requireSignedDivisor(a);
  Term dividend = a.signedIn(0);
  Term divisor = a.signedIn(1);
  checkExact(a, dividend, magnitude(divisor));
  return a.fitting(select(isNonNegative(divisor), Divide(dividend, divisor),
                          Divide(-dividend, -divisor)));
}

template <Term (*Divide)(Term, Term)>
Scalar divideUnsigned(Application &a) {
  requireDivisor(a);
  checkExact(a, a.unsignedIn(0), a.unsignedIn(1));
  return a.result(Divide(a.unsignedIn(0), a.unsignedIn(1)));
}

Scalar remainderSigned(Application &a) {
  requireSignedDivisor(a);
  Term dividend = a.signedIn(0);
  Term divisor = magnitude(a.signedIn(1));
  return a.result(select(isNonNegative(dividend), floorMod(dividend, divisor),
                         -floorMod(-dividend, divisor)));
}

template <Kind BitKind>
Scalar bitwise(Application &a) {
  Term x = a.in(0).bits;
  Term y = a.in(1).bits;
  if (a.width() > 1)
    return a.fitting(logic::bitwise(BitKind, x, y, a.width()));
  if (BitKind == Kind::BitXor)
    return {select(x, !y, y), a.poison};
  return {BitKind == Kind::BitAnd ? x && y : x || y, a.poison};
}

template <Term (*Choose)(Term, Term), Term (Integer::*Read)() const>
Scalar extremum(Application &a) {
  return a.result(Choose((a.in(0).*Read)(), (a.in(1).*Read)()));
}

template <Term (Integer::*Read)() const>
Scalar convert(Application &a) {
  return a.result((a.in(0).*Read)());
}

template <Term (Integer::*Read)() const>
Scalar highProduct(Application &a) {
  Term product = (a.in(0).*Read)() * (a.in(1).*Read)();
  return a.result(floorDiv(product, product.number(powerOfTwo(a.width()))));
}

Scalar carry(Application &a) {
  return {
      isNonNegative(a.unsignedIn(0) + a.unsignedIn(1) - powerOfTwo(a.width())),
      a.poison};
}

Scalar compare(Application &a) {
  using Predicate = arith::CmpIPredicate;
  Predicate predicate = isa<arith::CmpIOp>(a.op)
                            ? cast<arith::CmpIOp>(a.op).getPredicate()
                            : *arith::symbolizeCmpIPredicate(stringifyEnum(
                                  cast<index::CmpOp>(a.op).getPred()));
  auto is = [&](auto... options) { return ((predicate == options) || ...); };
  if (is(Predicate::eq, Predicate::ne)) {
    Term same = equal(a.in(0).bits, a.in(1).bits);
    return {is(Predicate::eq) ? same : !same, a.poison};
  }
  bool isSigned =
      is(Predicate::slt, Predicate::sle, Predicate::sgt, Predicate::sge);
  Term x = isSigned ? a.signedIn(0) : a.unsignedIn(0);
  Term y = isSigned ? a.signedIn(1) : a.unsignedIn(1);
  if (is(Predicate::sgt, Predicate::sge, Predicate::ugt, Predicate::uge))
    std::swap(x, y);
  bool isStrict =
      is(Predicate::slt, Predicate::sgt, Predicate::ult, Predicate::ugt);
  return {isStrict ? x < y : x <= y, a.poison};
}

Scalar choose(Application &a) {
  Scalar chosen = select(a.operands[0].value, a.operands[1], a.operands[2]);
  return {chosen.value, a.operands[0].poison || chosen.poison};
}

Scalar absolute(Application &a) { return a.result(magnitude(a.signedIn(0))); }

Scalar uninterpreted(Application &a) {
  return a.encoder.words.functions.apply(a.op, a.operands);
}

std::optional<Attribute> constantOf(Operation *op) {
  Attribute value = op->getInherentAttr("value").value_or(nullptr);
  if (isa_and_present<IntegerAttr, FloatAttr, DenseIntOrFPElementsAttr>(value))
    return value;
  return std::nullopt;
}

void encodeConstant(Encoder &encoder, Operation *op) {
  encoder.define(op->getResult(0), encoder.words.constant(*constantOf(op)));
}

void encodePoison(Encoder &encoder, ub::PoisonOp op) {
  encoder.define(
      op, encoder.words.makeUndefined(encoder.staticSizes(op.getType())));
}

bool isStaticValue(ub::PoisonOp op, const Policy &) {
  auto shaped = dyn_cast<ShapedType>(op.getType());
  return !shaped || (shaped.hasStaticShape() && !isa<MemRefType>(shaped));
}

} // namespace

void addScalarOps(OpRules &rules) {
  using namespace arith;
  constexpr auto kSigned = &Integer::asSigned;
  constexpr auto kUnsigned = &Integer::asUnsigned;
  constexpr Semantics kAdd = ring<std::plus<>>;
  constexpr Semantics kMultiply = ring<std::multiplies<>>;
  auto one = [](Semantics semantics) { return elementwise({semantics}); };

  rules.addAll<arith::ConstantOp, index::ConstantOp, index::BoolConstantOp>(
      {encodeConstant, [](Operation *op, const Policy &) {
         return constantOf(op) && !isa<MemRefType>(op->getResult(0).getType());
       }});
  rules.add(encodePoison, isStaticValue);
  rules.addAll<AddIOp, index::AddOp>(one(kAdd));
  rules.addAll<SubIOp, index::SubOp>(one(ring<std::minus<>>));
  rules.addAll<MulIOp, index::MulOp>(one(kMultiply));
  rules.addAll<DivSIOp, index::DivSOp>(one(divideSigned<truncatingDiv>));
  rules.addAll<FloorDivSIOp, index::FloorDivSOp>(
      one(divideSigned<logic::floorDiv>));
  rules.addAll<CeilDivSIOp, index::CeilDivSOp>(
      one(divideSigned<logic::ceilDiv>));
  rules.addAll<RemSIOp, index::RemSOp>(one(remainderSigned));
  rules.addAll<DivUIOp, index::DivUOp>(one(divideUnsigned<logic::floorDiv>));
  rules.addAll<CeilDivUIOp, index::CeilDivUOp>(
      one(divideUnsigned<logic::ceilDiv>));
  rules.addAll<RemUIOp, index::RemUOp>(one(divideUnsigned<logic::floorMod>));
  rules.addAll<ShLIOp, index::ShlOp>(one(shiftLeft));
  rules.addAll<ShRSIOp, index::ShrSOp>(one(shiftRight<kSigned>));
  rules.addAll<ShRUIOp, index::ShrUOp>(one(shiftRight<kUnsigned>));
  rules.addAll<AndIOp, index::AndOp>(one(bitwise<Kind::BitAnd>));
  rules.addAll<OrIOp, index::OrOp>(one(bitwise<Kind::BitOr>));
  rules.addAll<XOrIOp, index::XOrOp>(one(bitwise<Kind::BitXor>));
  rules.addAll<MinSIOp, index::MinSOp>(one(extremum<logic::min, kSigned>));
  rules.addAll<MaxSIOp, index::MaxSOp>(one(extremum<logic::max, kSigned>));
  rules.addAll<MinUIOp, index::MinUOp>(one(extremum<logic::min, kUnsigned>));
  rules.addAll<MaxUIOp, index::MaxUOp>(one(extremum<logic::max, kUnsigned>));
  rules.addAll<ExtSIOp, IndexCastOp, index::CastSOp, BitcastOp>(
      one(convert<kSigned>));
  rules.addAll<ExtUIOp, IndexCastUIOp, index::CastUOp>(one(convert<kUnsigned>));
  rules.addAll<TruncIOp>(one(truncateInteger));
  rules.addAll<CmpIOp, index::CmpOp>(one(compare));
  rules.addAll<SelectOp>(one(choose));
  rules.addAll<math::AbsIOp>(one(absolute));
  rules.addAll<AddUIExtendedOp>(elementwise({kAdd, carry}));
  rules.addAll<MulSIExtendedOp>(elementwise({kMultiply, highProduct<kSigned>}));
  rules.addAll<MulUIExtendedOp>(
      elementwise({kMultiply, highProduct<kUnsigned>}));
  rules.uninterpreted = one(uninterpreted);
}

} // namespace shapefuzz::encoding
