#pragma once

#include <cstdint>

namespace shapefuzz::emulator {

/// gfx942's floats of 8 bits: E4M3FNUZ and E5M2FNUZ.
enum class ByteFloat { Fp8, Bf8 };

float widenByte(ByteFloat format, uint8_t bits);
/// Rounds to nearest, ties to even. What is too large becomes NaN.
uint8_t roundToByte(ByteFloat format, float value);

} // namespace shapefuzz::emulator
