// The helpers of the division sequence. Newton's iteration runs on operands
// that `v_div_scale` has moved away from the ends of the range; `v_div_fmas`
// takes the last step and moves the quotient back; `v_div_fixup` supplies the
// special cases.

#include "device/emulator/float_functions.h"
#include "device/emulator/lanewise.h"

#include "llvm/ADT/APFloat.h"

namespace shapefuzz::emulator {
namespace {

template <typename T>
struct Format : std::numeric_limits<T> {
  static constexpr bool isSingle = sizeof(T) == 4;
  /// The power of two by which operands are scaled.
  static constexpr int scale = isSingle ? 64 : 128;
  /// From this difference of exponents on, the quotient is near overflow.
  static constexpr int hugeQuotient = isSingle ? 96 : 768;

  static int biasedExponent(T value) {
    return toBits(std::fabs(value)) >> (Format::digits - 1);
  }
  static bool isTiny(T value) { return std::fabs(value) < Format::min(); }
};

/// `value` is one of the other two. The flag says that only one of them is
/// scaled, so that the quotient is too.
template <typename T>
Flagged<T> scaleOperand(T value, T denominator, T numerator) {
  using F = Format<T>;
  T up = std::ldexp(value, F::scale);
  T down = std::ldexp(value, -F::scale);
  if (numerator == 0 || denominator == 0)
    return {F::quiet_NaN(), false};
  if (F::biasedExponent(numerator) - F::biasedExponent(denominator) >=
      F::hugeQuotient)
    return {value == denominator ? up : value, true};
  if (F::isTiny(denominator))
    return {up, false};
  bool tinyReciprocal = F::isTiny(1 / denominator);
  bool tinyQuotient = F::isTiny(numerator / denominator);
  if (tinyReciprocal && tinyQuotient)
    return {value == denominator ? down : value, true};
  if (tinyReciprocal)
    return {down, false};
  if (tinyQuotient)
    return {value == numerator ? up : value, true};
  return {F::biasedExponent(numerator) <= F::digits ? up : value, false};
}

template <typename T>
T finishQuotient(T a, T b, T quotient, bool scaled) {
  if (!scaled)
    return std::fma(a, b, quotient);
  // A denormal quotient must be rounded after scaling, not before.
  constexpr auto nearest = llvm::RoundingMode::NearestTiesToEven;
  auto convert = [&](llvm::APFloat value, const llvm::fltSemantics &format) {
    bool losesInfo = false;
    value.convert(format, nearest, &losesInfo);
    return value;
  };
  const llvm::fltSemantics &wide = llvm::APFloat::IEEEquad();
  llvm::APFloat sum = convert(llvm::APFloat(a), wide);
  sum.fusedMultiplyAdd(convert(llvm::APFloat(b), wide),
                       convert(llvm::APFloat(quotient), wide), nearest);
  int scale = std::fabs(quotient) >= 1 ? Format<T>::scale : -Format<T>::scale;
  return convert(llvm::scalbn(sum, scale, nearest),
                 llvm::APFloat(a).getSemantics())
      .convertToDouble();
}

template <typename T>
T fixQuotient(T quotient, T denominator, T numerator) {
  T special = numerator / denominator;
  if (!std::isfinite(denominator) || !std::isfinite(numerator) ||
      denominator == 0 || numerator == 0)
    return special;
  if (std::ilogb(numerator) - std::ilogb(denominator) <
      Format<T>::min_exponent - Format<T>::digits - 1)
    return std::copysign(T(0), special);
  // With finite operands, the iteration only gives NaN by overflowing.
  return std::copysign(std::isnan(quotient) ? Format<T>::infinity() : quotient,
                       special);
}

template <typename T>
void addSequence(InstructionSet &set) {
  std::string type = floatName<T>();
  set.add("v_div_scale_" + type,
          lanewise([](T a, T b, T c) { return scaleOperand(a, b, c); }));
  set.add("v_div_fmas_" + type, lanewise([](T a, T b, T c, bool scaled) {
                                  return finishQuotient(a, b, c, scaled);
                                }).with(Implicit::Vcc));
  set.add("v_div_fixup_" + type,
          lanewise([](T a, T b, T c) { return fixQuotient(a, b, c); }));
}

} // namespace

void addDivisionOps(InstructionSet &set) {
  addSequence<float>(set);
  addSequence<double>(set);
  set.add("v_div_fixup_f16 v_div_fixup_legacy_f16",
          lanewise([](Half a, Half b, Half c) -> Half {
            return fixQuotient<double>(a, b, c);
          }));
}

} // namespace shapefuzz::emulator
