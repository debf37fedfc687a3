#pragma once

// Float arithmetic that carries an error bound. The bound holds for any order
// of a run of additions or of multiplications, with or without fused
// multiply-adds, and in any wider type. Operands must have values; the caller
// carries their states over to the result.

#include "oracle/interpreter/scalar.h"

#include <cfloat>
#include <cmath>

namespace shapefuzz::interpreter {

struct FloatFormat {
  /// Significand bits, the leading one included.
  int precision;
  /// The distance from 1 to the next float.
  double epsilon;
  double smallestNormal;
  double largest;

  static const FloatFormat &of(ElementType type);
  /// To nearest, ties to even.
  double round(double value) const;
  /// `round` within the normal range of a format narrower than a double.
  double roundSignificand(double value) const {
    int dropped = DBL_MANT_DIG - precision;
    auto bits = std::bit_cast<uint64_t>(value);
    bits += (uint64_t{1} << (dropped - 1)) - 1 + ((bits >> dropped) & 1);
    return std::bit_cast<double>(bits >> dropped << dropped);
  }
  /// What one rounding of a value of that size adds to its error.
  double roundingError(double size) const {
    return epsilon * (size + smallestNormal);
  }
};

/// The exponent of the lowest set bit of a finite value that is not zero.
int16_t lowestBitOf(double value);
/// Saturates at the ends of the normal range.
double powerOfTwo(int exponent);

/// The error of a product before it is rounded.
inline double productError(double a, double aError, double b, double bError) {
  return std::abs(a) * bError + std::abs(b) * aError + aError * bError;
}

/// How far from `x` a correct compiler's value may lie. It is infinite for a
/// chain so long that rounding may swallow all of it.
double errorBound(const Scalar &x, ElementType type);

/// `value` rounded to `type`. It is exact if `error` is zero and the type has
/// that value, and not judged if it could overflow.
Scalar roundFloat(double value, double error, ElementType type);

Scalar convertFloat(const Scalar &x, ElementType from, ElementType to);
Scalar integerToFloat(uint64_t size, bool negative, ElementType type);
Scalar negateFloat(Scalar x);
Scalar addFloats(const Scalar &a, const Scalar &b, ElementType type);
Scalar multiplyFloats(const Scalar &a, const Scalar &b, ElementType type);
Scalar fusedMultiplyAdd(const Scalar &a, const Scalar &b, const Scalar &c,
                        ElementType type);
Scalar divideFloats(const Scalar &a, const Scalar &b, ElementType type);

enum class Extreme { Least, Greatest };
enum class NanRule { Propagate, Ignore };
Scalar extremeFloat(const Scalar &a, const Scalar &b, ElementType type,
                    Extreme extreme, NanRule nanRule);

/// `sum` as hardware gives it that rounds even where the exact sum would fit.
Scalar roundedAnyway(Scalar sum, ElementType type);

/// What the error of a library function is relative to.
enum class Accuracy {
  /// Its result.
  Relative,
  /// Its result or 1, whichever is larger: approximations are poor near roots.
  Absolute,
};

/// The relative error that a library function is allowed, in its argument and
/// again in its result.
double libraryTolerance(ElementType type);

/// A library function, which over a short interval must stray furthest from its
/// middle value at one of the ends.
Scalar approximate(double (*function)(double), const Scalar &x,
                   ElementType type, Accuracy accuracy);
Scalar approximateExp(const Scalar &x, ElementType type);

} // namespace shapefuzz::interpreter
