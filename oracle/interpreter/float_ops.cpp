// The float ops of the arith and math dialects.

#include "oracle/interpreter/bitcast.h"
#include "oracle/interpreter/float_arithmetic.h"
#include "oracle/interpreter/op_table.h"

#include <cmath>
#include <numbers>

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

using RealFunction = double (*)(double);

double errorOfA(const Elements &x) { return errorBound(x.a, x.type); }
double errorOfB(const Elements &x) { return errorBound(x.b, x.type); }

/// Widens the bound of an op that fast-math flags let a compiler approximate.
Scalar allowApproximation(const Elements &x, const Scalar &result) {
  using enum arith::FastMathFlags;
  if (!bitEnumContainsAny(x.at.instruction.fastMath, arcp | afn | reassoc) ||
      !result.isDefined() || !std::isfinite(result.real()))
    return result;
  return roundFloat(result.real(),
                    result.error +
                        libraryTolerance(x.type) * std::abs(result.real()),
                    x.type);
}

Scalar remainder(const Elements &x) {
  double value = std::fmod(x.a.real(), x.b.real());
  // GPUs may compute a - trunc(a / b) * b, which is exact only on such values.
  auto isSmallInteger = [&](double operand) {
    return operand == std::trunc(operand) &&
           std::abs(operand) * FloatFormat::of(x.type).epsilon <= 0.5;
  };
  return Scalar::ofFloat(value).notJudgedIf(errorOfA(x) + errorOfB(x) > 0 ||
                                            !isSmallInteger(x.a.real()) ||
                                            !isSmallInteger(x.b.real()));
}

template <Extreme Which, NanRule Rule>
Scalar extreme(const Elements &x) {
  return extremeFloat(x.a, x.b, x.type, Which, Rule);
}

Scalar clamp(const Elements &x) {
  if (x.b.real() > x.c.real())
    return Scalar::poison();
  return extremeFloat(
      extremeFloat(x.a, x.c, x.type, Extreme::Least, NanRule::Propagate), x.b,
      x.type, Extreme::Greatest, NanRule::Propagate);
}

Scalar compare(const Elements &x) {
  using enum arith::CmpFPredicate;
  arith::CmpFPredicate predicate =
      arith::CmpFOp(x.at.instruction.op).getPredicate();
  auto isAmong = [&](std::initializer_list<arith::CmpFPredicate> predicates) {
    return x.integer(predicate == AlwaysTrue ||
                     llvm::is_contained(predicates, predicate));
  };
  double a = x.a.real();
  double b = x.b.real();
  if (std::isunordered(a, b))
    return isAmong({UEQ, UGT, UGE, ULT, ULE, UNE, UNO});
  double error = errorOfA(x) + errorOfB(x);
  Scalar result = a == b  ? isAmong({ORD, OEQ, OGE, OLE, UEQ, UGE, ULE})
                  : a < b ? isAmong({ORD, OLT, OLE, ONE, ULT, ULE, UNE})
                          : isAmong({ORD, OGT, OGE, ONE, UGT, UGE, UNE});
  return result.notJudgedIf(error > 0 && std::abs(a - b) <= error);
}

/// A function made of flat steps, which is judged where the error bound of the
/// operand lies on one step.
template <RealFunction Function>
Scalar stepwise(const Elements &x) {
  double error = errorOfA(x);
  return Scalar::ofFloat(Function(x.a.real()))
      .notJudgedIf(error > 0 && Function(x.a.real() - error) !=
                                    Function(x.a.real() + error));
}

template <bool IsSigned>
Scalar floatToInteger(const Elements &x) {
  Scalar whole = stepwise<std::trunc>(x);
  double limit = std::ldexp(1.0, x.resultType().width - IsSigned);
  if (!(whole.real() >= (IsSigned ? -limit : 0) && whole.real() < limit))
    return Scalar::poison();
  return x
      .integer(IsSigned ? static_cast<int64_t>(whole.real())
                        : static_cast<uint64_t>(whole.real()))
      .notJudgedIf(!whole.isDefined());
}

Scalar signedToFloat(const Elements &x) {
  return integerToFloat(llvm::AbsoluteValue(x.signedA()), x.signedA() < 0,
                        x.resultType());
}

Scalar convert(const Elements &x) {
  ElementType to = x.at.result().declared;
  x.at.machine.narrowings +=
      to.width < x.at.instruction.operands.front().declared.width;
  return convertFloat(x.a, x.type, to);
}

Scalar truncate(const Elements &x) {
  using enum arith::RoundingMode;
  Scalar result = convert(x);
  arith::RoundingMode mode = arith::TruncFOp(x.at.instruction.op)
                                 .getRoundingmode()
                                 .value_or(to_nearest_even);
  if (mode == to_nearest_even)
    return result;
  llvm::APFloat value(x.a.real());
  bool losesInfo = false;
  value.convert(x.at.result().declared.semantics(),
                mode == downward      ? llvm::APFloat::rmTowardNegative
                : mode == upward      ? llvm::APFloat::rmTowardPositive
                : mode == toward_zero ? llvm::APFloat::rmTowardZero
                                      : llvm::APFloat::rmNearestTiesToAway,
                &losesInfo);
  result.bits = Scalar::ofFloat(value.convertToDouble()).bits;
  return result;
}

/// Only a scale's exponent counts, and MLIR leaves open how any other is
/// rounded to one.
template <bool Divides>
Scalar scale(const Elements &x) {
  int exponent = 0;
  bool isPowerOfTwo = std::frexp(x.b.real(), &exponent) == 0.5 &&
                      errorBound(x.b, x.at.instruction.operands[1].type) == 0;
  double factor = Divides ? 1 / x.b.real() : x.b.real();
  ElementType to = x.at.result().declared;
  // The scale may first be converted to the wider of the two types.
  ElementType wide = Divides ? x.at.instruction.operands.front().declared : to;
  return roundFloat(x.a.real() * factor, errorOfA(x) * std::abs(factor), to)
      .notJudgedIf(!isPowerOfTwo ||
                   FloatFormat::of(wide).round(x.b.real()) != x.b.real());
}

Scalar copySign(const Elements &x) {
  Scalar result = {Scalar::ofFloat(std::copysign(x.a.real(), x.b.real())).bits,
                   errorOfA(x)};
  // The signs of zeros and NaNs are not judged.
  return result.notJudgedIf(!(std::abs(x.b.real()) > errorOfB(x)));
}

Scalar squareRoot(const Elements &x) {
  double root = FloatFormat::of(x.type).round(std::sqrt(x.a.real()));
  if (errorOfA(x) == 0 &&
      (!std::isfinite(root) || std::fma(root, root, -x.a.real()) == 0))
    return allowApproximation(x, Scalar::ofFloat(root));
  return approximate(std::sqrt, x.a, x.type, Accuracy::Relative);
}

template <RealFunction Function, Accuracy Kind = Accuracy::Absolute>
Scalar library(const Elements &x) {
  return approximate(Function, x.a, x.type, Kind);
}

/// How far the argument of a library function may be from `value`.
double radiusOf(const Scalar &value, ElementType type) {
  return errorBound(value, type) +
         libraryTolerance(type) * std::abs(value.real());
}

template <RealFunction Function>
Scalar periodic(const Elements &x) {
  return library<Function>(x).notJudgedIf(radiusOf(x.a, x.type) > 0.25);
}

Scalar tangent(const Elements &x) {
  double radius = radiusOf(x.a, x.type);
  bool spansPole =
      std::tan(x.a.real() - radius) > std::tan(x.a.real() + radius);
  return periodic<std::tan>(x).notJudgedIf(spansPole);
}

/// A library function of two arguments that is monotonic in each near them.
Scalar approximateBinary(double (*function)(double, double), double a,
                         double aRadius, double b, double bRadius,
                         ElementType type, double scale) {
  double value = function(a, b);
  double error = 0;
  for (double nearA : {a - aRadius, a + aRadius})
    for (double nearB : {b - bRadius, b + bRadius}) {
      double distance = std::abs(function(nearA, nearB) - value);
      error = std::isnan(distance) ? HUGE_VAL : std::max(error, distance);
    }
  return roundFloat(value,
                    error + libraryTolerance(type) * scale +
                        FloatFormat::of(type).smallestNormal,
                    type);
}

Scalar powerOf(const Elements &x, double exponent, double exponentError) {
  double base = x.a.real();
  double value = std::pow(base, exponent);
  // It may be computed as exp(exponent * log(base)).
  double growth = base == 0 ? 0 : std::abs(exponent * std::log(std::abs(base)));
  return approximateBinary(std::pow, base, radiusOf(x.a, x.type), exponent,
                           exponentError, x.type,
                           std::abs(value) * (1 + growth))
      .notJudgedIf(std::abs(base) <= errorOfA(x) && exponent <= exponentError);
}

Scalar floatPower(const Elements &x) {
  x.at.machine.metSpecialFloat |= x.a.real() < 0;
  return powerOf(x, x.b.real(), errorOfB(x));
}

Scalar integerPower(const Elements &x) {
  unsigned width = x.at.instruction.operands[1].type.width;
  return powerOf(x, static_cast<double>(x.b.signedValue(width)), 0);
}

Scalar arcTangent2(const Elements &x) {
  // On the negative axis, the sign of a zero decides between pi and -pi.
  bool nearCut =
      std::abs(x.a.real()) <= errorOfA(x) && x.b.real() <= errorOfB(x);
  return approximateBinary(std::atan2, x.a.real(), radiusOf(x.a, x.type),
                           x.b.real(), radiusOf(x.b, x.type), x.type,
                           std::numbers::pi)
      .notJudgedIf(nearCut);
}

Scalar isNormal(const Elements &x) {
  double size = std::abs(x.a.real());
  double smallest = FloatFormat::of(x.at.instruction.operands.front().declared)
                        .smallestNormal;
  return x.integer(std::isfinite(size) && size >= smallest)
      .notJudgedIf(std::abs(size - smallest) < errorOfA(x));
}

double reciprocalRoot(double value) { return 1 / std::sqrt(value); }

/// An op with two results has two rows.
const std::pair<llvm::StringRef, ElementFunction> kOps[] = {
    {"arith.addf", [](auto &x) { return addFloats(x.a, x.b, x.type); }},
    {"arith.subf",
     [](auto &x) { return addFloats(x.a, negateFloat(x.b), x.type); }},
    {"arith.mulf", [](auto &x) { return multiplyFloats(x.a, x.b, x.type); }},
    {"arith.divf",
     [](auto &x) {
       return allowApproximation(x, divideFloats(x.a, x.b, x.type));
     }},
    {"arith.remf", remainder},
    {"arith.negf", [](auto &x) { return negateFloat(x.a); }},
    {"arith.minimumf", extreme<Extreme::Least, NanRule::Propagate>},
    {"arith.maximumf", extreme<Extreme::Greatest, NanRule::Propagate>},
    {"arith.minnumf", extreme<Extreme::Least, NanRule::Ignore>},
    {"arith.maxnumf", extreme<Extreme::Greatest, NanRule::Ignore>},
    {"arith.cmpf", compare},
    {"arith.extf", convert},
    {"arith.truncf", truncate},
    {"arith.scaling_extf", scale<false>},
    {"arith.scaling_truncf", scale<true>},
    {"arith.sitofp", signedToFloat},
    {"arith.uitofp",
     [](auto &x) { return integerToFloat(x.a.bits, false, x.resultType()); }},
    {"arith.fptosi", floatToInteger<true>},
    {"arith.fptoui", floatToInteger<false>},
    {"arith.bitcast",
     [](auto &x) { return bitcast(x.a, x.type, x.resultType()); }},
    {"tensor.bitcast",
     [](auto &x) { return bitcast(x.a, x.type, x.resultType()); }},
    {"math.fma",
     [](auto &x) { return fusedMultiplyAdd(x.a, x.b, x.c, x.type); }},
    {"vector.fma",
     [](auto &x) { return fusedMultiplyAdd(x.a, x.b, x.c, x.type); }},
    {"math.absf",
     [](auto &x) { return std::signbit(x.a.real()) ? negateFloat(x.a) : x.a; }},
    {"math.copysign", copySign},
    {"math.clampf", clamp},
    {"math.floor", stepwise<std::floor>},
    {"math.ceil", stepwise<std::ceil>},
    {"math.trunc", stepwise<std::trunc>},
    {"math.round", stepwise<std::round>},
    {"math.roundeven", stepwise<std::nearbyint>},
    {"math.isnan", [](auto &x) { return x.integer(std::isnan(x.a.real())); }},
    {"math.isinf", [](auto &x) { return x.integer(std::isinf(x.a.real())); }},
    {"math.isfinite",
     [](auto &x) { return x.integer(std::isfinite(x.a.real())); }},
    {"math.isnormal", isNormal},
    {"math.sqrt", squareRoot},
    {"math.rsqrt", library<reciprocalRoot, Accuracy::Relative>},
    {"math.cbrt", library<std::cbrt, Accuracy::Relative>},
    {"math.exp", [](auto &x) { return approximateExp(x.a, x.type); }},
    {"math.exp2", library<std::exp2, Accuracy::Relative>},
    {"math.expm1", library<std::expm1>},
    {"math.log", library<std::log>},
    {"math.log2", library<std::log2>},
    {"math.log10", library<std::log10>},
    {"math.log1p", library<std::log1p>},
    {"math.powf", floatPower},
    {"math.fpowi", integerPower},
    {"math.erf", library<std::erf>},
    {"math.erfc", library<std::erfc>},
    {"math.sin", periodic<std::sin>},
    {"math.cos", periodic<std::cos>},
    {"math.sincos", periodic<std::sin>},
    {"math.sincos", periodic<std::cos>},
    {"math.tan", tangent},
    {"math.asin", library<std::asin>},
    {"math.acos", library<std::acos>},
    {"math.atan", library<std::atan>},
    {"math.atan2", arcTangent2},
    {"math.sinh", library<std::sinh>},
    {"math.cosh", library<std::cosh>},
    {"math.tanh", library<std::tanh>},
    {"math.asinh", library<std::asinh>},
    {"math.acosh", library<std::acosh>},
    {"math.atanh", library<std::atanh>},
    // Newer than the linked MLIR, and so only in IREE's dumps.
    {"arith.convertf", convert},
    {"arith.minimumnumf", extreme<Extreme::Least, NanRule::Ignore>},
    {"arith.maximumnumf", extreme<Extreme::Greatest, NanRule::Ignore>},
};

} // namespace

void addFloatOps(OpTable &table) {
  for (auto [name, function] : kOps)
    table.addElementwise(name, function);
}

} // namespace shapefuzz::interpreter
