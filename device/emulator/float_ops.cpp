#include "core/vectorized.h"
#include "device/emulator/float_functions.h"
#include "device/emulator/lanewise.h"

#include "llvm/ADT/APInt.h"

#include <numbers>

namespace shapefuzz::emulator {
namespace {

template <typename T>
T median(T a, T b, T c) {
  if (std::isnan(Host<T>(a)) || std::isnan(Host<T>(b)) ||
      std::isnan(Host<T>(c)))
    return minimum(minimum(a, b), c);
  return maximum(minimum(a, b), minimum(maximum(a, b), c));
}

template <typename T>
T fractionalPart(Host<T> a) {
  Host<T> belowOne = std::is_same_v<T, Half>
                         ? 1 - 0x1p-11
                         : std::nextafter(Host<T>(1), Host<T>(0));
  Host<T> fraction = a - std::floor(a);
  return fraction > belowOne ? belowOne : fraction;
}

template <typename T>
int32_t binaryExponent(T a) {
  int exponent = 0;
  std::frexp(a, &exponent);
  return std::isfinite(a) ? exponent : 0;
}

SHAPEFUZZ_VECTORIZED void multiplyAdd(const Source<float> &a,
                                      const Source<float> &b,
                                      const Source<float> &c, unsigned limit,
                                      Lanes &result) {
  for (unsigned lane = 0; lane < limit; ++lane)
    result[lane] = toBits(std::fma(a[lane], b[lane], c[lane]));
}

/// Not through `lanewise`, since a template cannot have a version for a
/// processor with FMA, and would call the C library for each lane.
void multiplyAddFloats(Registers &registers, const Instruction &instruction) {
  unsigned limit = registers.laneLimit();
  auto source = [&](unsigned index) {
    return Source<float>(registers, instruction.operands[index], limit);
  };
  Results<float> output;
  multiplyAdd(source(1), source(2), source(3), limit, output.values);
  output.write(registers, instruction);
}

/// What every format has.
template <typename T>
void addArithmetic(InstructionSet &set) {
  using H = Host<T>;
  using Exponent =
      std::conditional_t<std::is_same_v<T, Half>, int16_t, int32_t>;
  std::string type = floatName<T>();
  set.add("v_add_" + type, lanewise([](T a, T b) -> T { return a + b; }));
  set.add("v_mul_" + type, lanewise([](T a, T b) -> T { return a * b; }));
  // gfx12 spells out which of two meanings it is.
  set.add("v_min_" + type + " v_min_num_" + type,
          lanewise([](T a, T b) { return minimum(a, b); }));
  set.add("v_max_" + type + " v_max_num_" + type,
          lanewise([](T a, T b) { return maximum(a, b); }));
  set.add("v_minimum_" + type,
          lanewise([](T a, T b) { return strictMinimum(a, b); }));
  set.add("v_maximum_" + type,
          lanewise([](T a, T b) { return strictMaximum(a, b); }));
  Semantics fma =
      std::is_same_v<T, float>
          ? computing(multiplyAddFloats, Results<float>::clamps)
          : lanewise([](T a, T b, T c) { return fusedMultiplyAdd(a, b, c); });
  for (const char *stem : {"v_fma_", "v_fmamk_", "v_fmaak_"})
    set.add(stem + type, fma);
  set.add("v_fmac_" + type, std::move(fma).with(Implicit::Destination));

  set.add("v_floor_" + type,
          lanewise([](T a) -> T { return std::floor(H(a)); }));
  set.add("v_ceil_" + type, lanewise([](T a) -> T { return std::ceil(H(a)); }));
  set.add("v_trunc_" + type,
          lanewise([](T a) -> T { return std::trunc(H(a)); }));
  set.add("v_rndne_" + type,
          lanewise([](T a) -> T { return std::nearbyint(H(a)); }));
  set.add("v_fract_" + type,
          lanewise([](T a) { return fractionalPart<T>(a); }));
  set.add("v_ldexp_" + type,
          lanewise([](T a, Exponent b) -> T { return std::ldexp(H(a), b); }));
  set.add("v_frexp_mant_" + type, lanewise([](T a) -> T {
            int exponent = 0;
            return std::frexp(H(a), &exponent);
          }));
  set.add((sizeof(Exponent) == 2 ? "v_frexp_exp_i16_" : "v_frexp_exp_i32_") +
              type,
          lanewise([](T a) -> Exponent { return binaryExponent(H(a)); }));
}

/// What f64 lacks.
template <typename T>
void addNarrowArithmetic(InstructionSet &set) {
  std::string type = floatName<T>();
  set.add("v_sub_" + type, lanewise([](T a, T b) -> T { return a - b; }));
  set.add("v_subrev_" + type, lanewise([](T a, T b) -> T { return b - a; }));
  set.add("v_min3_" + type + " v_min3_num_" + type,
          lanewise([](T a, T b, T c) { return minimum(minimum(a, b), c); }));
  set.add("v_max3_" + type + " v_max3_num_" + type,
          lanewise([](T a, T b, T c) { return maximum(maximum(a, b), c); }));
  set.add("v_minmax_" + type + " v_minmax_num_" + type,
          lanewise([](T a, T b, T c) { return maximum(minimum(a, b), c); }));
  set.add("v_maxmin_" + type + " v_maxmin_num_" + type,
          lanewise([](T a, T b, T c) { return minimum(maximum(a, b), c); }));
  set.add("v_med3_" + type + " v_med3_num_" + type,
          lanewise([](T a, T b, T c) { return median(a, b, c); }));
  set.add("v_minimum3_" + type, lanewise([](T a, T b, T c) {
            return strictMinimum(strictMinimum(a, b), c);
          }));
  set.add("v_maximum3_" + type, lanewise([](T a, T b, T c) {
            return strictMaximum(strictMaximum(a, b), c);
          }));
  set.add("v_minimummaximum_" + type, lanewise([](T a, T b, T c) {
            return strictMaximum(strictMinimum(a, b), c);
          }));
  set.add("v_maximumminimum_" + type, lanewise([](T a, T b, T c) {
            return strictMinimum(strictMaximum(a, b), c);
          }));
}

float flushDenormal(float value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value)
                                                : value;
}

/// Hardware is within one unit in the last place; this rounds from a double.
/// The f32 forms flush denormals in and out, whatever the mode.
template <typename T, typename Function>
Semantics approximation(Function) {
  return lanewise([](T a) -> T {
    if constexpr (std::is_same_v<T, float>)
      return flushDenormal(Function()(flushDenormal(a)));
    else
      return Function()(a);
  });
}

double turnsToRadians(double turns) {
  return 2 * std::numbers::pi * std::remainder(turns, 1.0);
}

/// The `segment`th 53 bits of 2/pi that count in reducing the angle `a`.
double segmentOfTwoOverPi(double a, uint32_t segment) {
  constexpr int width = 1200, digits = 53;
  static const llvm::APInt fraction(
      width,
      "a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebb"
      "c561b7246e3a424dd2e006492eea09d1921cfe1deb1cb129a73ee88235f5"
      "2ebb4484e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff8"
      "97ffde05980fef2f118b5a0a6d1f6d367ecf27cb09b74f463f669e5fea2d"
      "7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d0856033046fc7b",
      16);
  int exponent = static_cast<int>(toBits(a) >> 52 & 0x7ff);
  int skipped =
      static_cast<int>(segment & 31) * digits + std::max(exponent - 1077, 0);
  uint64_t bits = fraction.shl(std::min(skipped, width))
                      .extractBitsAsZExtValue(digits, width - digits);
  return std::ldexp(static_cast<double>(bits),
                    (exponent >= 1968 ? 128 : 0) - digits - skipped);
}

template <typename T>
void addTranscendentals(InstructionSet &set) {
  std::string type = floatName<T>();
  set.add("v_rcp_" + type, approximation<T>([](double a) { return 1 / a; }));
  set.add("v_sqrt_" + type,
          approximation<T>([](double a) { return std::sqrt(a); }));
  set.add("v_rsq_" + type,
          approximation<T>([](double a) { return 1 / std::sqrt(a); }));
  if constexpr (!std::is_same_v<T, double>) {
    set.add("v_exp_" + type,
            approximation<T>([](double a) { return std::exp2(a); }));
    set.add("v_log_" + type,
            approximation<T>([](double a) { return std::log2(a); }));
    set.add("v_sin_" + type,
            lanewise([](T a) -> T { return std::sin(turnsToRadians(a)); }));
    set.add("v_cos_" + type,
            lanewise([](T a) -> T { return std::cos(turnsToRadians(a)); }));
  }
}

} // namespace

void addFloatOps(InstructionSet &set) {
  addArithmetic<Half>(set);
  addArithmetic<float>(set);
  addArithmetic<double>(set);
  addNarrowArithmetic<Half>(set);
  addNarrowArithmetic<float>(set);
  addTranscendentals<Half>(set);
  addTranscendentals<float>(set);
  addTranscendentals<double>(set);
  set.add("v_trig_preop_f64", lanewise([](double a, uint32_t segment) {
            return segmentOfTwoOverPi(a, segment);
          }));
  set.add("v_rcp_iflag_f32", *set.find("v_rcp_f32"));
  Semantics unfused = lanewise([](Half a, Half b, Half c) -> Half {
    return halfToFloat(roundToHalf(a * b)) + c;
  });
  set.add("v_mad_f16 v_mad_legacy_f16 v_madak_f16 v_madmk_f16", unfused);
  set.add("v_mac_f16", std::move(unfused).with(Implicit::Destination));
  Semantics flushing = lanewise([](float a, float b, float c) {
    return flushDenormal(flushDenormal(flushDenormal(a) * flushDenormal(b)) +
                         flushDenormal(c));
  });
  set.add("v_mad_f32 v_madak_f32 v_madmk_f32", flushing);
  set.add("v_mac_f32", std::move(flushing).with(Implicit::Destination));
  set.add("v_fma_legacy_f16", *set.find("v_fma_f16"));
  set.add("v_mul_legacy_f32 v_mul_dx9_zero_f32", lanewise([](float a, float b) {
            return a == 0 || b == 0 ? 0 : a * b;
          }));
}

} // namespace shapefuzz::emulator
