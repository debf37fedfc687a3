// VOP3P: two results in one instruction, mixed precision, and dot products.

#include "device/emulator/bit_functions.h"
#include "device/emulator/float_functions.h"
#include "device/emulator/lanewise.h"

namespace shapefuzz::emulator {
namespace {

using Sources = std::array<Operand, 3>;

/// The sources of the low (0) or the high (1) result, whose elements have
/// `type`.
Sources selectElements(const Instruction &instruction, unsigned result,
                       Type type) {
  unsigned selects =
      result ? instruction.opSelHigh.value_or(7) : instruction.opSel;
  unsigned negates = result ? instruction.negateHigh : instruction.negateLow;
  Sources sources;
  for (unsigned i = 0; i < sources.size(); ++i) {
    Operand &source = sources[i] = instruction.operands[i + 1];
    bool high = selects >> i & 1;
    source.negate = negates >> i & 1;
    if (type <= Type::Float16) {
      source.field = high ? highHalf : lowHalf;
      continue;
    }
    source.field = {};
    // A constant fills only the low dword.
    if (high && !source.isVector() && !source.isScalar())
      source = {.negate = source.negate};
    source.index += high;
  }
  return sources;
}

template <typename Function>
void executePacked(Registers &registers, const Instruction &instruction) {
  using Lane = LaneFunction<Function>;
  constexpr Type type = Lane::Output::type;
  typename Lane::Output results[2];
  for (unsigned i = 0; i < 2; ++i) {
    Lane::evaluate(registers, selectElements(instruction, i, type).data(),
                   instruction.clamp, results[i]);
    registers.finish(instruction, type, results[i].values);
  }
  Lanes &low = results[0].values, &high = results[1].values;
  unsigned destination = instruction.operands[0].index;
  if constexpr (type <= Type::Float16) {
    for (unsigned lane = 0, limit = registers.laneLimit(); lane < limit; ++lane)
      low[lane] = packHalves(low[lane], high[lane]);
  } else {
    registers.writeLanes(destination + 1, high, registers.active());
  }
  registers.writeLanes(destination, low, registers.active());
}

template <typename Function>
Semantics packed(Function) {
  return computing(executePacked<Function>,
                   LaneFunction<Function>::Output::clamps);
}

/// Each result has a source of its own, and `op_sel` picks the dword of both.
void movePair(Registers &registers, const Instruction &instruction) {
  Sources sources = selectElements(instruction, 0, Type::Int32);
  Lanes values[2];
  for (unsigned i = 0; i < 2; ++i)
    forEachLane(registers.active(), [&](unsigned lane) {
      values[i][lane] = registers.dword(sources[i], lane);
    });
  for (unsigned i = 0; i < 2; ++i)
    registers.writeLanes(instruction.operands[0].index + i, values[i],
                         registers.active());
}

template <typename T>
void addPackedIntegers(InstructionSet &set, const std::string &type) {
  set.add("v_pk_add_" + type, packed([](T a, T b) { return Exact<T>{a + b}; }));
  set.add("v_pk_sub_" + type, packed([](T a, T b) { return Exact<T>{a - b}; }));
  set.add("v_pk_mad_" + type,
          packed([](T a, T b, T c) { return Exact<T>{int64_t{a} * b + c}; }));
  set.add("v_pk_min_" + type, packed([](T a, T b) { return std::min(a, b); }));
  set.add("v_pk_max_" + type, packed([](T a, T b) { return std::max(a, b); }));
  set.add(std::is_signed_v<T> ? "v_pk_ashrrev_i16" : "v_pk_lshrrev_b16",
          packed([](T by, T a) { return shiftRight(a, by); }));
}

template <typename T>
void addPackedFloats(InstructionSet &set) {
  std::string type = floatName<T>();
  set.add("v_pk_add_" + type, packed([](T a, T b) -> T { return a + b; }));
  set.add("v_pk_mul_" + type, packed([](T a, T b) -> T { return a * b; }));
  set.add("v_pk_fma_" + type,
          packed([](T a, T b, T c) { return fusedMultiplyAdd(a, b, c); }));
}

/// `op_sel_hi` says which sources are f16 rather than f32.
Results<float> mixedMultiplyAdd(const Registers &registers,
                                const Instruction &instruction) {
  unsigned limit = registers.laneLimit();
  float values[3][maxLanes];
  for (unsigned i = 0; i < 3; ++i) {
    Operand operand = instruction.operands[i + 1];
    auto readAs = [&]<typename T>(T) {
      Source<T> source(registers, operand, limit);
      for (unsigned lane = 0; lane < limit; ++lane)
        values[i][lane] = source[lane];
    };
    if (instruction.opSelHigh.value_or(0) >> i & 1) {
      readAs(Half());
    } else {
      operand.field = {};
      readAs(float());
    }
  }
  Results<float> results;
  for (unsigned lane = 0; lane < limit; ++lane)
    results.set(lane,
                std::fma(values[0][lane], values[1][lane], values[2][lane]),
                false);
  return results;
}

template <Field Destination>
void mixToHalf(Registers &registers, const Instruction &instruction) {
  Lanes values = mixedMultiplyAdd(registers, instruction).values;
  forEachLane(registers.active(), [&](unsigned lane) {
    values[lane] = roundToHalf(std::bit_cast<float>(values[lane]));
  });
  registers.finish(instruction, Type::Float16, values);
  Lanes &old = registers.vectors[instruction.operands[0].index];
  forEachLane(registers.active(), [&](unsigned lane) {
    old[lane] = Destination.offset ? packHalves(old[lane], values[lane])
                                   : packHalves(values[lane], old[lane] >> 16);
  });
}

enum class Signedness { Unsigned, Signed, ByNegation };

template <unsigned Width, Signedness Sign>
void integerDot(Registers &registers, const Instruction &instruction) {
  auto element = [&](unsigned source, unsigned lane,
                     unsigned offset) -> int64_t {
    uint32_t bits = registers.dword(instruction.operands[source + 1], lane);
    if (Sign == Signedness::Signed ||
        (Sign == Signedness::ByNegation && instruction.negateLow >> source & 1))
      return extractField<int32_t>(bits, offset, Width);
    return extractField(bits, offset, Width);
  };
  using Sum =
      std::conditional_t<Sign == Signedness::Unsigned, uint32_t, int32_t>;
  Lanes values;
  forEachLane(registers.active(), [&](unsigned lane) {
    int64_t sum =
        static_cast<Sum>(registers.dword(instruction.operands[3], lane));
    for (unsigned offset = 0; offset < 32; offset += Width)
      sum += element(0, lane, offset) * element(1, lane, offset);
    values[lane] = instruction.clamp ? saturate<Sum>(sum) : sum;
  });
  registers.writeLanes(instruction.operands[0].index, values,
                       registers.active());
}

template <typename Element, auto Widen>
void floatDot(Registers &registers, const Instruction &instruction) {
  unsigned limit = registers.laneLimit();
  Sources low = selectElements(instruction, 0, Type::Float16);
  Sources high = selectElements(instruction, 1, Type::Float16);
  low[2].field = {};
  Source<Element> a0(registers, low[0], limit), b0(registers, low[1], limit);
  Source<Element> a1(registers, high[0], limit), b1(registers, high[1], limit);
  Source<float> addend(registers, low[2], limit);
  Results<float> results;
  for (unsigned lane = 0; lane < limit; ++lane)
    results.set(lane,
                double{Widen(a0[lane])} * Widen(b0[lane]) +
                    double{Widen(a1[lane])} * Widen(b1[lane]) + addend[lane],
                false);
  results.write(registers, instruction);
}

void addDots(InstructionSet &set) {
  auto add = [&](llvm::StringRef name, llvm::StringRef accumulating,
                 void (*compute)(Registers &, const Instruction &)) {
    set.add(name, computing(compute, /*clamps=*/true));
    if (!accumulating.empty())
      set.add(accumulating, computing(compute).with(Implicit::Destination));
  };
  add("v_dot2_f32_f16", "v_dot2c_f32_f16 v_dot2acc_f32_f16",
      floatDot<Half, std::identity{}>);
  add("v_dot2_f32_bf16", "v_dot2c_f32_bf16", floatDot<uint16_t, bfloatToFloat>);
  add("v_dot2_i32_i16", "v_dot2c_i32_i16", integerDot<16, Signedness::Signed>);
  add("v_dot4_i32_i8", "v_dot4c_i32_i8", integerDot<8, Signedness::Signed>);
  add("v_dot8_i32_i4", "v_dot8c_i32_i4", integerDot<4, Signedness::Signed>);
  add("v_dot2_u32_u16", "", integerDot<16, Signedness::Unsigned>);
  add("v_dot4_u32_u8", "", integerDot<8, Signedness::Unsigned>);
  add("v_dot8_u32_u4", "", integerDot<4, Signedness::Unsigned>);
  add("v_dot4_i32_iu8", "", integerDot<8, Signedness::ByNegation>);
  add("v_dot8_i32_iu4", "", integerDot<4, Signedness::ByNegation>);
}

} // namespace

void addPackedOps(InstructionSet &set) {
  addPackedIntegers<int16_t>(set, "i16");
  addPackedIntegers<uint16_t>(set, "u16");
  set.add("v_pk_mul_lo_u16", packed([](uint16_t a, uint16_t b) -> uint16_t {
            return uint32_t{a} * b;
          }));
  set.add("v_pk_lshlrev_b16",
          packed([](uint16_t by, uint16_t a) { return shiftLeft(a, by); }));
  addPackedFloats<Half>(set);
  addPackedFloats<float>(set);
  set.add("v_pk_fmac_f16",
          Semantics(*set.find("v_pk_fma_f16")).with(Implicit::Destination));
  set.add("v_pk_min_f16 v_pk_min_num_f16",
          packed([](Half a, Half b) { return minimum(a, b); }));
  set.add("v_pk_max_f16 v_pk_max_num_f16",
          packed([](Half a, Half b) { return maximum(a, b); }));
  set.add("v_pk_minimum_f16",
          packed([](Half a, Half b) { return strictMinimum(a, b); }));
  set.add("v_pk_maximum_f16",
          packed([](Half a, Half b) { return strictMaximum(a, b); }));
  set.add("v_pk_minimum3_f16", packed([](Half a, Half b, Half c) {
            return strictMinimum(strictMinimum(a, b), c);
          }));
  set.add("v_pk_maximum3_f16", packed([](Half a, Half b, Half c) {
            return strictMaximum(strictMaximum(a, b), c);
          }));
  set.add("v_pk_mov_b32", computing(movePair));

  set.add("v_fma_mix_f32",
          computing(
              [](Registers &registers, const Instruction &instruction) {
                mixedMultiplyAdd(registers, instruction)
                    .write(registers, instruction);
              },
              /*clamps=*/true));
  set.add("v_fma_mixlo_f16", computing(mixToHalf<lowHalf>, /*clamps=*/true));
  set.add("v_fma_mixhi_f16", computing(mixToHalf<highHalf>, /*clamps=*/true));
  addDots(set);
}

} // namespace shapefuzz::emulator
