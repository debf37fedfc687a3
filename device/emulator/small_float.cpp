#include "device/emulator/small_float.h"

#include "llvm/ADT/APFloat.h"

#include <cmath>

namespace shapefuzz::emulator {

using llvm::APFloat;

static constexpr APFloat::Semantics formats[] = {
    APFloat::S_Float8E4M3FN,  APFloat::S_Float8E5M2,
    APFloat::S_Float6E2M3FN,  APFloat::S_Float6E3M2FN,
    APFloat::S_Float4E2M1FN,  APFloat::S_Float8E4M3FNUZ,
    APFloat::S_Float8E5M2FNUZ};

static const llvm::fltSemantics &semanticsOf(SmallFloat format) {
  return APFloat::EnumToSemantics(formats[static_cast<size_t>(format)]);
}

unsigned widthOf(SmallFloat format) {
  return APFloat::getSizeInBits(semanticsOf(format));
}

float widen(SmallFloat format, uint8_t bits) {
  static const auto values = [] {
    std::array<std::array<float, 256>, std::size(formats)> all = {};
    for (size_t row = 0; row < all.size(); ++row) {
      auto each = static_cast<SmallFloat>(row);
      for (unsigned byte = 0; byte < 256; ++byte)
        all[row][byte] = APFloat(semanticsOf(each),
                                 llvm::APInt(8, byte).trunc(widthOf(each)))
                             .convertToFloat();
    }
    return all;
  }();
  return values[static_cast<size_t>(format)][bits];
}

uint8_t roundTo(SmallFloat format, double value) {
  const llvm::fltSemantics &semantics = semanticsOf(format);
  if (!APFloat::semanticsHasNaN(semantics))
    value = std::copysign(
        std::fmin(std::fabs(value),
                  APFloat::getLargest(semantics).convertToDouble()),
        value);
  APFloat rounded(value);
  bool losesInfo = false;
  rounded.convert(semantics, APFloat::rmNearestTiesToEven, &losesInfo);
  return rounded.bitcastToAPInt().getZExtValue();
}

double widenScale(uint8_t bits) {
  return bits == 0xff ? NAN : std::ldexp(1.0, bits - 127);
}

} // namespace shapefuzz::emulator
