#include "device/emulator/bit_functions.h"
#include "device/emulator/float_functions.h"
#include "device/emulator/lanewise.h"

namespace shapefuzz::emulator {
namespace {

template <typename To, typename From>
Semantics conversion() {
  return lanewise([](From a) -> To {
    if constexpr (std::is_integral_v<To> && !std::is_integral_v<From>)
      return toInteger<To>(a);
    else
      return static_cast<Host<To>>(a);
  });
}

template <unsigned Byte>
Semantics byteToFloat() {
  return lanewise([](uint32_t a) -> float { return a >> 8 * Byte & 0xff; });
}

uint16_t truncateToHalf(float value) {
  uint16_t nearest = roundToHalf(value);
  return nearest - (std::fabs(halfToFloat(nearest)) > std::fabs(value));
}

} // namespace

void addConversionOps(InstructionSet &set) {
  set.add("v_cvt_f32_i32", conversion<float, int32_t>());
  set.add("v_cvt_f32_u32", conversion<float, uint32_t>());
  set.add("v_cvt_f32_f16", conversion<float, Half>());
  set.add("v_cvt_f32_f64", conversion<float, double>());
  set.add("v_cvt_f64_i32", conversion<double, int32_t>());
  set.add("v_cvt_f64_u32", conversion<double, uint32_t>());
  set.add("v_cvt_f64_f32", conversion<double, float>());
  set.add("v_cvt_f16_i16", conversion<Half, int16_t>());
  set.add("v_cvt_f16_u16", conversion<Half, uint16_t>());
  set.add("v_cvt_f16_f32", conversion<Half, float>());
  set.add("v_cvt_i32_f32", conversion<int32_t, float>());
  set.add("v_cvt_u32_f32", conversion<uint32_t, float>());
  set.add("v_cvt_i32_f64", conversion<int32_t, double>());
  set.add("v_cvt_u32_f64", conversion<uint32_t, double>());
  set.add("v_cvt_i16_f16", conversion<int16_t, Half>());
  set.add("v_cvt_u16_f16", conversion<uint16_t, Half>());
  set.add("v_cvt_i32_i16", conversion<int32_t, int16_t>());
  set.add("v_cvt_u32_u16", conversion<uint32_t, uint16_t>());
  set.add("v_cvt_f32_ubyte0", byteToFloat<0>());
  set.add("v_cvt_f32_ubyte1", byteToFloat<1>());
  set.add("v_cvt_f32_ubyte2", byteToFloat<2>());
  set.add("v_cvt_f32_ubyte3", byteToFloat<3>());
  set.add("v_cvt_f32_bf16",
          lanewise([](uint16_t a) { return bfloatToFloat(a); }));
  set.add("v_cvt_pk_bf16_f32", lanewise([](float a, float b) {
            return packHalves(roundToBfloat(a), roundToBfloat(b));
          }));
  set.add("v_cvt_pk_f16_f32", lanewise([](float a, float b) {
            return packHalves(roundToHalf(a), roundToHalf(b));
          }));
  set.add("v_cvt_flr_i32_f32 v_cvt_floor_i32_f32",
          lanewise([](float a) { return toInteger<int32_t>(std::floor(a)); }));
  set.add("v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32", lanewise([](float a) {
            return toInteger<int32_t>(std::floor(a + 0.5));
          }));

  set.add("v_pack_b32_f16", lanewise([](Half a, Half b) {
            return packHalves(toBits(a), toBits(b));
          }));
  set.add("v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32",
          lanewise([](float a, float b) {
            return packHalves(truncateToHalf(a), truncateToHalf(b));
          }));
  set.add("v_cvt_pk_u16_u32", lanewise([](uint32_t a, uint32_t b) {
            return packHalves(saturate<uint16_t>(a), saturate<uint16_t>(b));
          }));
  set.add("v_cvt_pk_i16_i32", lanewise([](int32_t a, int32_t b) {
            return packHalves(saturate<int16_t>(a), saturate<int16_t>(b));
          }));
  set.add("v_cvt_pk_u16_f32", lanewise([](float a, float b) {
            return packHalves(toInteger<uint16_t>(a), toInteger<uint16_t>(b));
          }));
  set.add("v_cvt_pk_i16_f32", lanewise([](float a, float b) {
            return packHalves(toInteger<int16_t>(a), toInteger<int16_t>(b));
          }));
  set.add("v_sat_pk_u8_i16", lanewise([](int32_t a) -> uint16_t {
            return saturate<uint8_t>(static_cast<int16_t>(a)) |
                   saturate<uint8_t>(a >> 16) << 8;
          }));
}

} // namespace shapefuzz::emulator
