#pragma once

#include "oracle/evaluation.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace shapefuzz::interpreter {

/// The kind of op that made a float, if a compiler may reorder a run of them.
enum class Chain : uint8_t { None, Sum, Product };

/// One integer or float, and how far it can be trusted. Its type is kept by
/// whatever holds it. Only float_arithmetic.h, row.h and symbols.h read the
/// fields after `bits`.
struct Scalar {
  /// The `lowestBit` of a chain that rounds in some order.
  static constexpr int16_t kRounds = std::numeric_limits<int16_t>::min();
  /// The `lowestBit` of a sum of zeros.
  static constexpr int16_t kNoBits = std::numeric_limits<int16_t>::max();

  /// An integer, zero-extended; a float of any type, as a double; or, when
  /// uninitialised, the number of its origin on the device (0 for none).
  uint64_t bits = 0;
  /// A bound on the distance to what a correct compiler computes, less the
  /// rounding of the chain that this value ends.
  double error = 0;
  /// Of the chain's terms: the sum of their sizes, or the product of the sizes
  /// above 1.
  double magnitude = 0;
  uint32_t terms = 0;
  /// Every term of a sum is a multiple of 2 to this power.
  int16_t lowestBit = 0;
  Chain chain = Chain::None;
  ElementState state = ElementState::Defined;

  /// `value` is cut to the width.
  static Scalar ofInteger(uint64_t value, unsigned width = 64) {
    return {value & llvm::maskTrailingOnes<uint64_t>(width)};
  }
  /// `value` must be one that the float's type has.
  static Scalar ofFloat(double value) {
    return {std::bit_cast<uint64_t>(value)};
  }
  /// From the bit pattern that a Tensor or a device holds.
  static Scalar decode(uint64_t bits, ElementType type) {
    return type.isFloat() ? ofFloat(type.toDouble(bits))
                          : ofInteger(bits, type.width);
  }
  static Scalar poison() { return {.state = ElementState::Poison}; }
  static Scalar uninitialised(uint64_t origin = 0) {
    return {.bits = origin, .state = ElementState::Uninitialised};
  }

  /// A term that equals no other.
  static Scalar unknownTerm() { return {.state = ElementState::Symbolic}; }

  bool isSymbolic() const { return state == ElementState::Symbolic; }
  bool isDefined() const { return state == ElementState::Defined; }
  bool hasValue() const { return state <= ElementState::NotJudged; }
  double real() const { return std::bit_cast<double>(bits); }
  int64_t signedValue(unsigned width = 64) const {
    return llvm::SignExtend64(bits, width);
  }
  /// The inverse of `decode`; zero when there is no value.
  uint64_t encode(ElementType type) const {
    if (!hasValue())
      return 0;
    return type.isFloat() ? type.fromDouble(real()) : bits;
  }
  /// The same value, not judged if `condition` holds.
  Scalar notJudgedIf(bool condition) const {
    Scalar copy = *this;
    if (condition && isDefined())
      copy.state = ElementState::NotJudged;
    return copy;
  }
};

/// The one of which less is known.
inline const Scalar &worseOf(const Scalar &a LLVM_LIFETIME_BOUND,
                             const Scalar &b LLVM_LIFETIME_BOUND) {
  return b.state > a.state ? b : a;
}

/// The result of an op that depends on all its operands, of which `worst` is
/// the least known. `compute` is called only when all have values.
template <typename Compute>
Scalar dependingOn(const Scalar &worst, Compute compute) {
  if (worst.isDefined())
    return compute();
  if (worst.isSymbolic())
    return Scalar::unknownTerm();
  return worst.hasValue() ? compute().notJudgedIf(true) : worst;
}

/// Whether writing one over the other changes nothing.
bool isSameValue(const Scalar &a, const Scalar &b);

} // namespace shapefuzz::interpreter
