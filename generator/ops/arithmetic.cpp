#include "generator/ops/arithmetic.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"

namespace shapefuzz {

using namespace mlir;

static bool isFloat(Type type) {
  return isa<FloatType>(getElementTypeOrSelf(type));
}

static Type withElementType(Type type, Type elementType) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? shaped.clone(elementType) : elementType;
}

template <typename... Ops>
static Value createOneOf(ProgramBuilder &b, ValueRange operands) {
  StringRef name = b.choose.pick({StringRef(Ops::getOperationName())...});
  return b
      .create(b.getLoc(), b.getStringAttr(name), operands,
              operands.front().getType())
      ->getResult(0);
}

static Combiner drawCombinerFrom(ProgramBuilder &b, Combiner first, Type type) {
  return Combiner(b.choose.between(
      int(first), int(isFloat(type) ? Combiner::Min : Combiner::MinUnsigned)));
}

Combiner drawCombiner(ProgramBuilder &b, Type type) {
  return b.choose.chance(35) ? drawCombinerFrom(b, Combiner::Max, type)
                             : Combiner::Add;
}

Combiner drawAnyCombiner(ProgramBuilder &b, Type type) {
  return drawCombinerFrom(b, Combiner::Add, type);
}

Value combine(ProgramBuilder &b, Combiner combiner, Value lhs, Value rhs) {
  bool floats = isFloat(lhs.getType());
  switch (combiner) {
  case Combiner::Add:
    return floats ? Value(arith::AddFOp::create(b, lhs, rhs))
                  : arith::AddIOp::create(b, lhs, rhs);
  case Combiner::Max:
    return floats
               ? createOneOf<arith::MaximumFOp, arith::MaxNumFOp>(b, {lhs, rhs})
               : arith::MaxSIOp::create(b, lhs, rhs);
  case Combiner::Min:
    return floats
               ? createOneOf<arith::MinimumFOp, arith::MinNumFOp>(b, {lhs, rhs})
               : arith::MinSIOp::create(b, lhs, rhs);
  case Combiner::And:
    return arith::AndIOp::create(b, lhs, rhs);
  case Combiner::Or:
    return arith::OrIOp::create(b, lhs, rhs);
  case Combiner::Xor:
    return arith::XOrIOp::create(b, lhs, rhs);
  case Combiner::Multiply:
    return multiply(b, lhs, rhs);
  case Combiner::MaxUnsigned:
    return arith::MaxUIOp::create(b, lhs, rhs);
  case Combiner::MinUnsigned:
    return arith::MinUIOp::create(b, lhs, rhs);
  }
  llvm_unreachable("every combiner is handled");
}

Value multiply(ProgramBuilder &b, Value lhs, Value rhs) {
  return isFloat(lhs.getType()) ? Value(arith::MulFOp::create(b, lhs, rhs))
                                : arith::MulIOp::create(b, lhs, rhs);
}

static Value subtract(ProgramBuilder &b, Value lhs, Value rhs) {
  return isFloat(lhs.getType()) ? Value(arith::SubFOp::create(b, lhs, rhs))
                                : arith::SubIOp::create(b, lhs, rhs);
}

TypedAttr numberAttr(Type type, int64_t number) {
  if (auto shaped = dyn_cast<ShapedType>(type))
    return DenseElementsAttr::get(
        shaped, Attribute(numberAttr(shaped.getElementType(), number)));
  if (isFloat(type))
    return FloatAttr::get(type, double(number));
  return IntegerAttr::get(type, number);
}

Value drawConstant(ProgramBuilder &b, Type type) {
  return b.constant(
      numberAttr(type, b.choose.pick({0, 0, 0, 1, 1, -1, 2, 3, -5, 7, 9})));
}

static Value convertFloat(ProgramBuilder &b, Value value, Type type) {
  unsigned from = elementTypeOf(value).getIntOrFloatBitWidth();
  unsigned to = getElementTypeOrSelf(type).getIntOrFloatBitWidth();
  if (from == to)
    value =
        arith::ExtFOp::create(b, withElementType(type, b.getF32Type()), value);
  return from < to ? Value(arith::ExtFOp::create(b, type, value))
                   : arith::TruncFOp::create(b, type, value);
}

Value convert(ProgramBuilder &b, Value value, Type elementType) {
  Type from = elementTypeOf(value);
  Type type = withElementType(value.getType(), elementType);
  if (from == elementType)
    return value;
  if (isFloat(from) && isFloat(type))
    return convertFloat(b, value, type);
  // A float that does not fit its integer is poison, so it goes by a wide one.
  if (isFloat(from))
    return convert(b,
                   arith::FPToSIOp::create(
                       b, withElementType(type, b.getI64Type()), value),
                   elementType);
  if (isFloat(type))
    return arith::SIToFPOp::create(
        b, type, from.isIndex() ? convert(b, value, b.getI32Type()) : value);
  if (from.isIndex() || elementType.isIndex())
    return arith::IndexCastOp::create(b, type, value);
  return from.getIntOrFloatBitWidth() < elementType.getIntOrFloatBitWidth()
             ? Value(arith::ExtSIOp::create(b, type, value))
             : arith::TruncIOp::create(b, type, value);
}

Value convertUnsigned(ProgramBuilder &b, Value value, Type elementType) {
  Type from = elementTypeOf(value);
  Type type = withElementType(value.getType(), elementType);
  if (isFloat(from) || isFloat(type) || from == elementType)
    return convert(b, value, elementType);
  if (from.isIndex() || elementType.isIndex())
    return arith::IndexCastUIOp::create(b, type, value);
  if (from.getIntOrFloatBitWidth() < elementType.getIntOrFloatBitWidth())
    return arith::ExtUIOp::create(b, type, value);
  return convert(b, value, elementType);
}

Type widened(ProgramBuilder &b, Type type) {
  if (type.getIntOrFloatBitWidth() >= 32)
    return type;
  return type.isInteger() ? Type(b.getI32Type()) : b.getF32Type();
}

Type drawNarrower(ProgramBuilder &b, Type type) {
  if (type.isInteger())
    return type.getIntOrFloatBitWidth() > 16 && b.choose.chance(30)
               ? b.getI16Type()
               : b.getI8Type();
  if (type.getIntOrFloatBitWidth() <= 16)
    return type;
  return b.choose.chance(30) ? b.getBF16Type() : b.getF16Type();
}

Value drawComparison(ProgramBuilder &b, Value lhs, Value rhs) {
  if (isFloat(lhs.getType()))
    return arith::CmpFOp::create(
        b, arith::CmpFPredicate(b.choose.between(1, 14)), lhs, rhs);
  return arith::CmpIOp::create(b, arith::CmpIPredicate(b.choose.between(0, 9)),
                               lhs, rhs);
}

static Value selectByComparison(ProgramBuilder &b, Value lhs, Value rhs) {
  Value condition = drawComparison(b, lhs, rhs);
  if (!isFloat(lhs.getType()) && b.choose.chance(20))
    return convertUnsigned(b, condition, elementTypeOf(lhs));
  Value other = b.choose.chance(50) ? combine(b, Combiner::Add, lhs, rhs) : rhs;
  return arith::SelectOp::create(b, condition, lhs, other);
}

static Value applyBinary(ProgramBuilder &b, Value lhs, Value rhs) {
  if (b.choose.chance(30))
    std::swap(lhs, rhs);
  // Sums and differences lose nothing of their operands, so they hide no bug.
  int64_t kind = b.choose.below(16);
  if (kind < 5)
    return combine(b, Combiner::Add, lhs, rhs);
  if (kind < 10)
    return subtract(b, lhs, rhs);
  if (kind < 13)
    return multiply(b, lhs, rhs);
  if (kind < 15 || (b.style.inexact && isFloat(lhs.getType())))
    return combine(b, drawCombiner(b, lhs.getType()), lhs, rhs);
  return selectByComparison(b, lhs, rhs);
}

static Value applyRounding(ProgramBuilder &b, Value value) {
  Value three = b.constant(numberAttr(value.getType(), 3));
  switch (b.choose.below(3)) {
  case 0:
    return arith::DivFOp::create(b, value, three);
  case 1:
    return math::SqrtOp::create(b, math::AbsFOp::create(b, value));
  default:
    // Not every GPU has an f64 exponential, and a large one overflows.
    if (elementTypeOf(value).isF64())
      return math::FmaOp::create(b, value, value, three);
    return math::ExpOp::create(b, arith::MinimumFOp::create(b, value, three));
  }
}

static Value applyUnary(ProgramBuilder &b, Value value) {
  Type type = value.getType();
  if (isFloat(type) && b.style.inexact && b.choose.chance(60))
    return applyRounding(b, value);
  if (!b.choose.chance(35))
    return applyBinary(
        b, value,
        b.constant(numberAttr(type, b.choose.pick({1, 2, 3, -1, -2}))));
  if (isFloat(type))
    return createOneOf<arith::NegFOp, math::AbsFOp>(b, value);
  Value amount = b.constant(numberAttr(type, b.choose.between(1, 7)));
  if (b.style.level == ProgramLevel::Any && b.choose.chance(25))
    return createOneOf<arith::FloorDivSIOp, arith::CeilDivSIOp,
                       arith::CeilDivUIOp>(b, {value, amount});
  return createOneOf<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp,
                     arith::DivSIOp, arith::DivUIOp, arith::RemSIOp,
                     arith::RemUIOp>(b, {value, amount});
}

static Value convertEitherSign(ProgramBuilder &b, Value value, Type type) {
  Type elementType = getElementTypeOrSelf(type);
  // A small negative number read as unsigned is too large for an exact float.
  bool mayBeUnsigned = elementType != elementTypeOf(value) && !isFloat(type);
  return mayBeUnsigned && b.choose.chance(30)
             ? convertUnsigned(b, value, elementType)
             : convert(b, value, elementType);
}

Value mix(ProgramBuilder &b, ArrayRef<Value> values, Type type) {
  if (values.empty())
    return drawConstant(b, type);
  Value result = convertEitherSign(b, values.front(), type);
  for (Value value : values.drop_front())
    result = applyBinary(b, result, convertEitherSign(b, value, type));
  if (b.choose.chance(values.size() == 1 ? 60 : 15))
    result = applyUnary(b, result);
  return result;
}

Value pickScalar(ProgramBuilder &b) {
  Value found =
      b.find([](Value value) { return value.getType().isIntOrFloat(); });
  return found ? found : b.addArgument(b.drawElementType());
}

Value scalarOf(ProgramBuilder &b, Type type) {
  if (b.style.level != ProgramLevel::Any || b.style.huge)
    return drawConstant(b, type);
  if (Value found =
          b.find([&](Value value) { return value.getType() == type; }))
    return found;
  return b.choose.chance(40) ? b.addArgument(type) : drawConstant(b, type);
}

} // namespace shapefuzz
