#include "oracle/interpreter/float_arithmetic.h"

#include <cfloat>
#include <cmath>

// An error is the distance between two rounded computations, ours and the
// compiler's. Each may be half an epsilon off, so a rounding costs a whole one.

namespace shapefuzz::interpreter {
namespace {

constexpr FloatFormat kF16 = {11, 0x1p-10, 0x1p-14, 65504};
constexpr FloatFormat kBF16 = {8, 0x1p-7, FLT_MIN, 0x1.fep127};
constexpr FloatFormat kF32 = {24, FLT_EPSILON, FLT_MIN, FLT_MAX};
constexpr FloatFormat kF64 = {53, DBL_EPSILON, DBL_MIN, DBL_MAX};
constexpr int kFractionBits = 52;
constexpr int kExponentBias = 1023;

bool areFinite(const Scalar &a, const Scalar &b) {
  return std::isfinite(a.real()) && std::isfinite(b.real());
}

bool mayBeEitherSign(const Scalar &x, double error) {
  return error > 0 && std::abs(x.real()) <= error;
}

/// `x` as a chain of that kind, which has one term if another op made it.
Scalar asChain(const Scalar &x, Chain chain, ElementType type) {
  if (x.chain == chain)
    return x;
  Scalar term = {x.bits, errorBound(x, type), std::abs(x.real()), 1, 0, chain};
  if (chain == Chain::Product)
    term.magnitude = std::max(term.magnitude + term.error, 1.0);
  if (term.error > 0) {
    term.lowestBit = Scalar::kRounds;
  } else if (chain == Chain::Sum && x.real() == 0) {
    term.terms = 0;
    term.lowestBit = Scalar::kNoBits;
  } else if (chain == Chain::Sum) {
    term.lowestBit = lowestBitOf(x.real());
  }
  return term;
}

Scalar joinChains(const Scalar &a, const Scalar &b, double value, double error,
                  double magnitude) {
  return {std::bit_cast<uint64_t>(value),
          error,
          magnitude,
          llvm::SaturatingAdd(a.terms, b.terms),
          std::min(a.lowestBit, b.lowestBit),
          a.chain};
}

/// Whether a product of doubles lost bits before it was rounded to its type.
bool productLostBits(double a, double b, double product, ElementType type) {
  return type.kind == ElementType::Kind::F64 && a != 0 && b != 0 &&
         (std::fma(a, b, -product) != 0 ||
          std::abs(product) < DBL_MIN / DBL_EPSILON);
}

const FloatFormat &smallFormatOf(ElementType type) {
  using enum ElementType::Kind;
  static const auto kFormats = llvm::map_to_vector(
      llvm::enum_seq_inclusive(F8E4M3, F4E2M1FN,
                               llvm::force_iteration_on_noniterable_enum),
      [](ElementType::Kind kind) {
        const llvm::fltSemantics &semantics = ElementType{kind}.semantics();
        auto precision =
            static_cast<int>(llvm::APFloat::semanticsPrecision(semantics));
        return FloatFormat{
            precision, powerOfTwo(1 - precision),
            powerOfTwo(llvm::APFloat::semanticsMinExponent(semantics)),
            llvm::APFloat::getLargest(semantics).convertToDouble()};
      });
  return kFormats[llvm::to_underlying(type.kind) - llvm::to_underlying(F8E4M3)];
}

/// Compilers differ on what a small float takes in the place of a value of a
/// kind that it lacks.
bool lacksKindOf(double value, ElementType type) {
  const llvm::fltSemantics &semantics = type.semantics();
  if (std::isnan(value))
    return !llvm::APFloat::semanticsHasNaN(semantics);
  if (std::isinf(value))
    return !llvm::APFloat::semanticsHasInf(semantics);
  return !llvm::APFloat::semanticsHasZero(semantics) &&
         value < FloatFormat::of(type).smallestNormal;
}

} // namespace

int16_t lowestBitOf(double value) {
  auto bits = std::bit_cast<uint64_t>(std::abs(value));
  int exponent = std::max<int>(bits >> kFractionBits, 1) - kExponentBias;
  return exponent - kFractionBits +
         std::countr_zero(bits | uint64_t{1} << kFractionBits);
}

double powerOfTwo(int exponent) {
  uint64_t biased = std::clamp(exponent + kExponentBias, 1, 2 * kExponentBias);
  return std::bit_cast<double>(biased << kFractionBits);
}

const FloatFormat &FloatFormat::of(ElementType type) {
  switch (type.kind) {
  case ElementType::Kind::F16:
    return kF16;
  case ElementType::Kind::BF16:
    return kBF16;
  case ElementType::Kind::F32:
    return kF32;
  default:
    return type.isSmallFloat() ? smallFormatOf(type) : kF64;
  }
}

double FloatFormat::round(double value) const {
  if (precision == kF64.precision || !std::isfinite(value))
    return value;
  if (std::abs(value) < smallestNormal) {
    // A double of this size has the spacing of the format's denormals.
    double shift = smallestNormal * epsilon / DBL_EPSILON;
    return std::copysign((std::abs(value) + shift) - shift, value);
  }
  double rounded = roundSignificand(value);
  return std::abs(rounded) > largest ? std::copysign(HUGE_VAL, value) : rounded;
}

double errorBound(const Scalar &x, ElementType type) {
  if (x.lowestBit != Scalar::kRounds || x.terms < 2)
    return x.error;
  const FloatFormat &format = FloatFormat::of(type);
  double roundings = x.terms - 1;
  if (roundings * format.epsilon >= 1)
    return HUGE_VAL;
  // n terms summed in any order are within (n - 1) u sum(|term|) of their exact
  // sum. The errors of a product compound, which at most doubles them here.
  if (x.chain == Chain::Sum)
    return x.error + roundings * format.roundingError(x.magnitude + x.error);
  return x.error +
         2 * roundings * format.roundingError(std::abs(x.real()) + x.error);
}

Scalar roundFloat(double value, double error, ElementType type) {
  const FloatFormat &format = FloatFormat::of(type);
  double rounded = format.round(value);
  Scalar result = Scalar::ofFloat(rounded).notJudgedIf(
      type.isSmallFloat() && lacksKindOf(value, type));
  if (error == 0 && (rounded == value || std::isnan(value)))
    return result;
  result.error = error + format.roundingError(std::abs(rounded) + error);
  return result.notJudgedIf(
      !(std::abs(rounded) + result.error <= format.largest));
}

Scalar convertFloat(const Scalar &x, ElementType from, ElementType to) {
  return roundFloat(x.real(), errorBound(x, from), to);
}

Scalar integerToFloat(uint64_t size, bool negative, ElementType type) {
  int spare = std::bit_width(size) - kF64.precision;
  auto value = static_cast<double>(size);
  double error = 0;
  if (spare > std::countr_zero(size)) {
    error = value * DBL_EPSILON;
    // Rounding to odd first keeps the second rounding right.
    if (type.kind != ElementType::Kind::F64)
      value = static_cast<double>((size >> spare | 1) << spare);
  }
  return roundFloat(negative ? -value : value, error, type);
}

Scalar negateFloat(Scalar x) {
  x.bits = std::bit_cast<uint64_t>(-x.real());
  return x;
}

Scalar addFloats(const Scalar &a, const Scalar &b, ElementType type) {
  double sum = a.real() + b.real();
  if (!areFinite(a, b))
    return Scalar::ofFloat(sum);
  const FloatFormat &format = FloatFormat::of(type);
  Scalar left = asChain(a, Chain::Sum, type);
  Scalar right = asChain(b, Chain::Sum, type);
  Scalar result =
      joinChains(left, right, format.round(sum), left.error + right.error,
                 left.magnitude + right.magnitude);
  // No partial sum, in any order, passes the sum of the positive terms or that
  // of the negative ones. This is the larger of the two.
  double reach = result.magnitude / 2 + std::abs(sum) / 2;
  // The cap keeps `reach` itself exact in a double.
  int precision = std::min(format.precision, kFractionBits - 1);
  if (result.lowestBit != Scalar::kRounds &&
      reach <= powerOfTwo(result.lowestBit + precision))
    return result.notJudgedIf(reach > format.largest);
  result.lowestBit = Scalar::kRounds;
  return result.notJudgedIf(
      !(reach + errorBound(result, type) <= format.largest));
}

Scalar multiplyFloats(const Scalar &a, const Scalar &b, ElementType type) {
  double product = a.real() * b.real();
  if (!areFinite(a, b))
    return Scalar::ofFloat(product).notJudgedIf(
        mayBeEitherSign(a, errorBound(a, type)) ||
        mayBeEitherSign(b, errorBound(b, type)));
  const FloatFormat &format = FloatFormat::of(type);
  Scalar left = asChain(a, Chain::Product, type);
  Scalar right = asChain(b, Chain::Product, type);
  double rounded = format.round(product);
  Scalar result =
      joinChains(left, right, rounded,
                 productError(a.real(), left.error, b.real(), right.error),
                 left.magnitude * right.magnitude);
  if (rounded != product || productLostBits(a.real(), b.real(), product, type))
    result.lowestBit = Scalar::kRounds;
  // Another order may multiply all the large factors first, or all the small.
  bool mayLeaveRange =
      result.terms > 2 &&
      (result.magnitude > format.largest ||
       (a.real() != 0 && b.real() != 0 &&
        std::abs(product) < format.smallestNormal * result.magnitude));
  return result.notJudgedIf(
      mayLeaveRange ||
      !(std::abs(rounded) + errorBound(result, type) <= format.largest));
}

Scalar fusedMultiplyAdd(const Scalar &a, const Scalar &b, const Scalar &c,
                        ElementType type) {
  // Lowerings split a fused op as freely as they form one, so the bound is that
  // of the two steps. It covers the fused value, which is the one to show.
  Scalar product = multiplyFloats(a, b, type);
  Scalar result =
      dependingOn(product, [&] { return addFloats(product, c, type); });
  if (result.lowestBit == Scalar::kRounds || !result.isDefined())
    result.bits = std::bit_cast<uint64_t>(
        FloatFormat::of(type).round(std::fma(a.real(), b.real(), c.real())));
  return result;
}

Scalar divideFloats(const Scalar &a, const Scalar &b, ElementType type) {
  const FloatFormat &format = FloatFormat::of(type);
  double quotient = a.real() / b.real();
  double aError = errorBound(a, type);
  double bError = errorBound(b, type);
  Scalar plain = Scalar::ofFloat(format.round(quotient));
  // The sign of a zero is not judged, so neither is that of x / 0.
  if (std::abs(b.real()) <= bError)
    return plain.notJudgedIf(!std::isnan(quotient) || aError + bError > 0);
  if (!areFinite(a, b))
    return plain;
  double error =
      (aError + std::abs(quotient) * bError) / (std::abs(b.real()) - bError);
  // GPUs divide by multiplying with a reciprocal.
  if (error > 0 || std::fma(plain.real(), b.real(), -a.real()) != 0)
    error += 2 * format.roundingError(std::abs(quotient));
  return roundFloat(quotient, error, type);
}

Scalar extremeFloat(const Scalar &a, const Scalar &b, ElementType type,
                    Extreme extreme, NanRule nanRule) {
  if (std::isnan(a.real()) || std::isnan(b.real()))
    return std::isnan(a.real()) == (nanRule == NanRule::Propagate) ? a : b;
  bool aIsLess =
      a.real() < b.real() || (a.real() == b.real() && std::signbit(a.real()));
  const Scalar &winner = aIsLess == (extreme == Extreme::Least) ? a : b;
  double aError = errorBound(a, type);
  double bError = errorBound(b, type);
  if (std::abs(a.real() - b.real()) > aError + bError)
    return {winner.bits, errorBound(winner, type)};
  return {winner.bits, std::max(aError, bError)};
}

Scalar roundedAnyway(Scalar sum, ElementType type) {
  if (sum.chain != Chain::Sum || sum.terms == 0)
    return sum;
  sum.lowestBit = Scalar::kRounds;
  sum.error += FloatFormat::of(type).roundingError(sum.magnitude);
  return sum;
}

double libraryTolerance(ElementType type) {
  // Narrow types are computed in f32 and rounded once.
  return type.kind == ElementType::Kind::F64
             ? 64 * DBL_EPSILON
             : std::max(64.0 * FLT_EPSILON, FloatFormat::of(type).epsilon);
}

Scalar approximate(double (*function)(double), const Scalar &x,
                   ElementType type, Accuracy accuracy) {
  const FloatFormat &format = FloatFormat::of(type);
  double value = function(x.real());
  double radius = errorBound(x, type);
  // Approximations need not get the edges of a domain right.
  if (!std::isfinite(value) || !std::isfinite(x.real()))
    return Scalar::ofFloat(format.round(value))
        .notJudgedIf(!std::isnan(x.real()));
  double tolerance = libraryTolerance(type);
  radius += tolerance * std::abs(x.real());
  double below = std::abs(function(x.real() - radius) - value);
  double above = std::abs(function(x.real() + radius) - value);
  double error = std::isnan(below + above) ? HUGE_VAL : std::max(below, above);
  error += tolerance * std::max(std::abs(value),
                                accuracy == Accuracy::Absolute ? 1.0 : 0.0);
  // They may also flush a denormal result.
  return roundFloat(value, error + format.smallestNormal, type);
}

Scalar approximateExp(const Scalar &x, ElementType type) {
  if (x.real() == -HUGE_VAL)
    return roundFloat(0, FloatFormat::of(type).smallestNormal, type);
  return approximate(std::exp, x, type, Accuracy::Relative);
}

} // namespace shapefuzz::interpreter
