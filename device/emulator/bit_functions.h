#pragma once

// What the scalar and the vector unit compute alike.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <type_traits>

namespace shapefuzz::emulator {

template <typename T>
inline constexpr unsigned bitWidth = 8 * sizeof(T);

/// Shifts take their amount modulo the width.
template <typename T>
T shiftLeft(T value, uint32_t amount) {
  return value << amount % bitWidth<T>;
}
template <typename T>
T shiftRight(T value, uint32_t amount) {
  return value >> amount % bitWidth<T>;
}

/// `width` bits from `offset` on, sign-extended if `T` is signed.
template <typename T>
T extractField(T value, uint32_t offset, uint32_t width) {
  if (width == 0)
    return 0;
  unsigned above = bitWidth<T> - std::min(width, bitWidth<T>);
  return static_cast<T>(shiftRight(value, offset) << above) >> above;
}

template <typename T>
T makeField(uint32_t width, uint32_t offset) {
  return shiftLeft<T>(shiftLeft<T>(1, width) - 1, offset);
}

/// The counts give -1 when there is no bit to find.
template <typename T>
int32_t leadingZeros(T value) {
  return value ? std::countl_zero(value) : -1;
}
template <typename T>
int32_t trailingZeros(T value) {
  return value ? std::countr_zero(value) : -1;
}
template <typename T>
int32_t leadingSignBits(T value) {
  return leadingZeros<std::make_unsigned_t<T>>(value < 0 ? ~value : value);
}

inline uint32_t packHalves(uint32_t low, uint32_t high) {
  return (low & 0xffff) | high << 16;
}

} // namespace shapefuzz::emulator
