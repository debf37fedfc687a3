#include "device/emulator/byte_float.h"

#include "llvm/ADT/APFloat.h"

namespace shapefuzz::emulator {

using llvm::APFloat;

static const llvm::fltSemantics &semanticsOf(ByteFloat format) {
  return format == ByteFloat::Fp8 ? APFloat::Float8E4M3FNUZ()
                                  : APFloat::Float8E5M2FNUZ();
}

float widenByte(ByteFloat format, uint8_t bits) {
  return APFloat(semanticsOf(format), llvm::APInt(8, bits)).convertToFloat();
}

uint8_t roundToByte(ByteFloat format, float value) {
  APFloat rounded(value);
  bool losesInfo = false;
  rounded.convert(semanticsOf(format), APFloat::rmNearestTiesToEven,
                  &losesInfo);
  return rounded.bitcastToAPInt().getZExtValue();
}

} // namespace shapefuzz::emulator
