#pragma once

#include "core/chip.h"

namespace shapefuzz::emulator {

/// The first five are numbered as a matrix instruction chooses them.
enum class SmallFloat : uint8_t { Fp8, Bf8, Fp6, Bf6, Fp4, Fp8Fnuz, Bf8Fnuz };

/// What the chip's mnemonics mean by `format`: CDNA3 has the FNUZ kinds.
constexpr SmallFloat formatOn(Chip chip, SmallFloat format) {
  if (architectureOf(chip) != Architecture::Cdna3 || format > SmallFloat::Bf8)
    return format;
  return format == SmallFloat::Fp8 ? SmallFloat::Fp8Fnuz : SmallFloat::Bf8Fnuz;
}

unsigned widthOf(SmallFloat format);
/// Bits above the format's width are ignored.
float widen(SmallFloat format, uint8_t bits);
/// Rounds to nearest, ties to even. What is too large becomes infinite, or else
/// NaN, or else the largest number.
uint8_t roundTo(SmallFloat format, double value);
/// The power of two that an E8M0 scale stands for.
double widenScale(uint8_t bits);

} // namespace shapefuzz::emulator
