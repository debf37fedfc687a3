// Conversions to and from floats of 8 and 4 bits, with a scale or without.

#include "device/emulator/bit_functions.h"
#include "device/emulator/lanewise.h"
#include "device/emulator/small_float.h"

namespace shapefuzz::emulator {
namespace {

template <SmallFloat Format>
void addPlain(InstructionSet &set, const std::string &type) {
  set.add("v_cvt_f32_" + type,
          lanewise([](uint32_t a) { return widen(Format, a); }));
  set.add("v_cvt_pk_f32_" + type, lanewise([](uint32_t a) {
            return toBits(widen(Format, a)) | toBits(widen(Format, a >> 8))
                                                  << 32;
          }));
  set.add("v_cvt_pk_" + type + "_f32",
          lanewise([](float a, float b) -> uint16_t {
            return roundTo(Format, a) | roundTo(Format, b) << 8;
          }));
}

/// The other side of a scaled conversion.
struct WideFloat {
  const char *name;
  unsigned width;
  float (*widen)(uint32_t);
  uint32_t (*round)(double);
};

constexpr WideFloat wideFloats[] = {
    {"f32", 32, [](uint32_t bits) { return fromBits<float>(bits); },
     [](double value) -> uint32_t {
       return toBits(static_cast<float>(value));
     }},
    {"f16", 16, halfToFloat,
     [](double value) -> uint32_t { return roundToHalf(value); }},
    {"bf16", 16, bfloatToFloat,
     [](double value) -> uint32_t { return roundToBfloat(value); }}};

/// Only the exponent of the last operand counts.
double scaleIn(const Registers &registers, const Instruction &instruction,
               unsigned lane) {
  return widenScale(
      registers.dword(instruction.operands[instruction.operandCount - 1],
                      lane) >>
      23);
}

/// Replaces the `position`th stretch of `width` bits of operand 0.
void insert(Registers &registers, const Instruction &instruction, unsigned lane,
            unsigned position, unsigned width, uint32_t bits) {
  unsigned first = position * width;
  uint32_t &dword =
      registers.vectors[instruction.operands[0].index + first / 32][lane];
  uint32_t mask = makeField<uint64_t>(width, first % 32);
  dword = (dword & ~mask) | (bits << first % 32 & mask);
}

/// `op_sel` chooses the `count` elements, and the half for a single f16.
Semantics widening(SmallFloat format, WideFloat wide, unsigned count) {
  return {.compute = [=](Registers &registers, const Instruction &instruction) {
    unsigned width = widthOf(format), step = width * count;
    unsigned offset = instruction.opSel * step % 32;
    unsigned first = wide.width * count == 16 && instruction.opSel & 4;
    forEachLane(registers.active(), [&](unsigned lane) {
      uint32_t bits = registers.dword(instruction.operands[1], lane) >> offset;
      double scale = scaleIn(registers, instruction, lane);
      for (unsigned i = 0; i < count; ++i)
        insert(registers, instruction, lane, first + i, wide.width,
               wide.round(widen(format, bits >> width * i) * scale));
    });
  }};
}

/// The last flags of `op_sel` choose where the pair goes.
Semantics narrowing(SmallFloat format, WideFloat wide) {
  return {.compute = [=](Registers &registers, const Instruction &instruction) {
    unsigned width = widthOf(format);
    unsigned position =
        instruction.opSel >> (width == 4 ? 2 : instruction.operandCount - 1);
    forEachLane(registers.active(), [&](unsigned lane) {
      double scale = scaleIn(registers, instruction, lane);
      uint32_t pair = 0;
      for (unsigned i = 0; i < 2; ++i) {
        const Operand &source = instruction.operands[1 + i * wide.width / 32];
        float value =
            wide.widen(registers.dword(source, lane) >> i * wide.width % 32);
        value = source.absolute ? std::fabs(value) : value;
        pair |= roundTo(format, (source.negate ? -value : value) / scale)
                << width * i;
      }
      insert(registers, instruction, lane, position, 2 * width, pair);
    });
  }};
}

void addScaled(InstructionSet &set, SmallFloat format,
               const std::string &type) {
  for (WideFloat wide : wideFloats) {
    set.add("v_cvt_scalef32_" + (wide.name + ("_" + type)),
            widening(format, wide, 1));
    set.add("v_cvt_scalef32_pk_" + (wide.name + ("_" + type)),
            widening(format, wide, 2));
    set.add("v_cvt_scalef32_pk_" + type + "_" + wide.name,
            narrowing(format, wide));
  }
}

} // namespace

void addSmallFloatOps(InstructionSet &set) {
  using enum SmallFloat;
  if (formatOn(set.chip, Fp8) == Fp8Fnuz) {
    addPlain<Fp8Fnuz>(set, "fp8");
    addPlain<Bf8Fnuz>(set, "bf8");
    return;
  }
  addPlain<Fp8>(set, "fp8");
  addPlain<Bf8>(set, "bf8");
  addScaled(set, Fp8, "fp8");
  addScaled(set, Bf8, "bf8");
  addScaled(set, Fp4, "fp4");
}

} // namespace shapefuzz::emulator
