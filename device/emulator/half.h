#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace shapefuzz::emulator {

/// An f16 operand or result. A double holds the sum, product or fused
/// multiply-add of such values closely enough to be rounded once, when stored.
struct Half {
  double value;

  Half(double value = 0) : value(value) {}
  operator double() const { return value; }
};

// These two run for every lane, where APFloat would be too slow.

inline float halfToFloat(uint32_t bits) {
  uint32_t magnitude = (bits & 0x7fff) << 13;
  uint32_t scaled =
      std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) * 0x1p112F);
  bool isFinite = (bits & 0x7c00) != 0x7c00;
  return std::bit_cast<float>((isFinite ? scaled : magnitude | 0x7f800000) |
                              (bits & 0x8000) << 16);
}

/// Rounds to nearest, ties to even.
inline uint16_t roundToHalf(double value) {
  uint16_t sign = std::signbit(value) ? 0x8000 : 0;
  double magnitude = std::fabs(value);
  if (std::isnan(value))
    return sign | 0x7e00;
  if (magnitude >= 65520)
    return sign | 0x7c00;
  // At 2^28 the last place of a double is that of a subnormal half.
  if (magnitude < 0x1p-14)
    return sign | (std::bit_cast<uint64_t>(magnitude + 0x1p28) & 0x7ff);
  constexpr unsigned dropped = 52 - 10;
  uint64_t bits = std::bit_cast<uint64_t>(magnitude);
  bits += (uint64_t{1} << (dropped - 1)) - 1 + (bits >> dropped & 1);
  return sign | ((bits >> dropped) - ((1023 - 15) << 10));
}

inline float bfloatToFloat(uint32_t bits) {
  return std::bit_cast<float>(bits << 16);
}

/// Rounds to nearest, ties to even.
inline uint16_t roundToBfloat(float value) {
  uint32_t bits = std::bit_cast<uint32_t>(value);
  if (std::isnan(value))
    return bits >> 16 | 0x40;
  return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

} // namespace shapefuzz::emulator
