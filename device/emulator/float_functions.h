#pragma once

#include "device/emulator/half.h"

#include <algorithm>
#include <limits>

namespace shapefuzz::emulator {

/// The host type that computes for `T`.
template <typename T>
using Host = std::conditional_t<std::is_same_v<T, Half>, double, T>;

template <typename T>
constexpr const char *floatName() {
  return std::is_same_v<T, Half> ? "f16" : sizeof(T) == 4 ? "f32" : "f64";
}

/// A NaN loses to a number, and -0 is below +0.
template <typename T>
T minimum(T a, T b) {
  return std::isnan(Host<T>(b)) || a < b || (a == b && std::signbit(Host<T>(a)))
             ? a
             : b;
}
template <typename T>
T maximum(T a, T b) {
  return std::isnan(Host<T>(b)) || a > b ||
                 (a == b && !std::signbit(Host<T>(a)))
             ? a
             : b;
}

/// The same, but a NaN wins.
template <typename T>
T strictMinimum(T a, T b) {
  return std::isunordered(Host<T>(a), Host<T>(b)) ? T(a + b) : minimum(a, b);
}
template <typename T>
T strictMaximum(T a, T b) {
  return std::isunordered(Host<T>(a), Host<T>(b)) ? T(a + b) : maximum(a, b);
}

template <typename T>
T fusedMultiplyAdd(T a, T b, T c) {
  return std::fma(Host<T>(a), Host<T>(b), Host<T>(c));
}

/// Truncates and saturates; NaN gives zero.
template <typename Integer>
Integer toInteger(double value) {
  using Limits = std::numeric_limits<Integer>;
  return std::isnan(value) ? 0
                           : static_cast<Integer>(std::clamp<double>(
                                 value, Limits::min(), Limits::max()));
}

} // namespace shapefuzz::emulator
