#pragma once

// Turns a function of one lane into a vector instruction. The function's
// signature says how each operand is read and written:
//
//   lanewise([](float a, int32_t b) { return std::ldexp(a, b); })
//
// A `bool` parameter is this lane's bit of a mask. The function also runs for
// some inactive lanes, so it must be defined for every input.

#include "device/emulator/half.h"
#include "device/emulator/instruction_set.h"
#include "device/emulator/registers.h"

#include <algorithm>
#include <limits>

namespace shapefuzz::emulator {

/// An integer result that wraps to `T`, or saturates under `clamp`.
template <typename T>
struct Exact {
  int64_t value;
};

/// A result with a bit for the mask in operand 1, such as a carry.
template <typename T>
struct Flagged {
  T value;
  bool flag;
};

template <typename T>
constexpr Type typeOf() {
  if constexpr (std::is_same_v<T, Half>)
    return Type::Float16;
  else if constexpr (std::is_floating_point_v<T>)
    return sizeof(T) == 4 ? Type::Float32 : Type::Float64;
  else if constexpr (sizeof(T) == 8)
    return std::is_signed_v<T> ? Type::Int64 : Type::Uint64;
  else
    return sizeof(T) == 4 ? Type::Int32 : Type::Int16;
}

template <typename T>
T fromBits(uint64_t bits) {
  if constexpr (std::is_same_v<T, Half>)
    return halfToFloat(bits);
  else if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<double>(bits);
  else
    return static_cast<T>(bits);
}

inline uint64_t toBits(Half value) { return roundToHalf(value); }
inline uint64_t toBits(float value) { return std::bit_cast<uint32_t>(value); }
inline uint64_t toBits(double value) { return std::bit_cast<uint64_t>(value); }
uint64_t toBits(std::integral auto value) { return value; }

template <typename T>
T saturate(int64_t value) {
  return std::clamp<int64_t>(value, std::numeric_limits<T>::min(),
                             std::numeric_limits<T>::max());
}

/// A source operand, read as `T` in the lanes below `limit`.
template <typename T>
class Source {
public:
  Source(const Registers &registers, const Operand &operand, unsigned limit) {
    for (unsigned part = 0; part < dwords; ++part)
      parts[part] =
          &registers.read(operand, typeOf<T>(), part, limit, storage[part]);
  }
  Source(const Source &) = delete;

  T operator[](unsigned lane) const {
    uint64_t bits = (*parts[0])[lane];
    if constexpr (dwords == 2)
      bits |= uint64_t{(*parts[1])[lane]} << 32;
    return fromBits<T>(bits);
  }

private:
  static constexpr unsigned dwords = typeOf<T>() >= Type::Uint64 ? 2 : 1;
  const Lanes *parts[dwords];
  Lanes storage[dwords];
};

template <>
class Source<bool> {
public:
  Source(const Registers &registers, const Operand &operand, unsigned)
      : mask(registers.uniform(operand, Type::Uint64)) {}
  bool operator[](unsigned lane) const { return hasLane(mask, lane); }

private:
  LaneMask mask;
};

/// Results that are not yet written, so that sources may overlap them.
template <typename T>
struct Results {
  static constexpr Type type = typeOf<T>();
  static constexpr unsigned destinations = 1;
  static constexpr bool clamps = !std::is_integral_v<T>;

  void set(unsigned lane, T value, bool /*clamp*/) {
    uint64_t bits = toBits(value);
    values[lane] = bits;
    if constexpr (type >= Type::Uint64)
      upper[lane] = bits >> 32;
  }
  void write(Registers &registers, const Instruction &instruction) {
    registers.write(instruction, type, values, upper);
  }

  Lanes values;
  Lanes upper;
};

template <typename T>
struct Results<Exact<T>> : Results<T> {
  static constexpr bool clamps = true;

  void set(unsigned lane, Exact<T> exact, bool clamp) {
    this->values[lane] = clamp ? saturate<T>(exact.value) : exact.value;
  }
};

template <typename T>
struct Results<Flagged<T>> : Results<T> {
  static constexpr unsigned destinations = 2;

  void set(unsigned lane, Flagged<T> result, bool clamp) {
    Results<T>::set(lane, result.value, clamp);
    flags |= LaneMask{result.flag} << lane;
  }
  void write(Registers &registers, const Instruction &instruction) {
    Results<T>::write(registers, instruction);
    registers.setMask(instruction.operands[1].index,
                      flags & registers.active());
  }

  LaneMask flags = 0;
};

template <typename Function, typename = decltype(&Function::operator())>
struct LaneFunction;

template <typename Function, typename Result, typename... Parameters>
struct LaneFunction<Function, Result (Function::*)(Parameters...) const> {
  using Output = Results<Result>;
  static constexpr size_t arity = sizeof...(Parameters);

  static void evaluate(const Registers &registers, const Operand *sources,
                       bool clamp, Output &output) {
    unsigned limit = registers.laneLimit();
    auto run = [&](const Source<Parameters> &...source) {
    // Unrolling hundreds of these loops costs more build time than it saves.
#pragma clang loop interleave(disable) unroll(disable)
      for (unsigned lane = 0; lane < limit; ++lane)
        output.set(lane, Function()(source[lane]...), clamp);
    };
    [&]<size_t... Index>(std::index_sequence<Index...>) {
      run(Source<Parameters>(registers, sources[Index], limit)...);
    }(std::make_index_sequence<arity>());
  }

  static void execute(Registers &registers, const Instruction &instruction) {
    Output output;
    evaluate(registers, &instruction.operands[Output::destinations],
             instruction.clamp, output);
    output.write(registers, instruction);
  }
};

template <typename Function>
Semantics lanewise(Function) {
  using Lane = LaneFunction<Function>;
  Semantics semantics = computing(Lane::execute, Lane::Output::clamps);
  semantics.destinations = Lane::Output::destinations;
  return semantics;
}

} // namespace shapefuzz::emulator
