#pragma once

#include "core/chip.h"
#include "device/emulator/instruction.h"

#include <bit>

namespace shapefuzz::emulator {

inline constexpr unsigned maxLanes = 64;
/// One dword for each lane.
using Lanes = std::array<uint32_t, maxLanes>;
using LaneMask = uint64_t;

/// How an instruction reads or writes an operand.
enum class Type : uint8_t {
  Int16,
  Float16,
  Int32,
  Float32,
  Uint64,
  Int64,
  Float64
};

inline bool hasLane(LaneMask mask, unsigned lane) { return mask >> lane & 1; }

template <typename Body>
void forEachLane(LaneMask mask, Body body) {
  for (; mask; mask &= mask - 1)
    body(static_cast<unsigned>(std::countr_zero(mask)));
}

/// Everything that a wave computes with. All chips share one numbering.
struct Registers {
  static constexpr uint16_t flatScratch = 102;
  static constexpr uint16_t vcc = 106;
  /// `ttmp0`.
  static constexpr uint16_t firstTemporary = 108;
  static constexpr uint16_t m0 = 124;
  static constexpr uint16_t exec = 126;
  /// Takes what is written to `null`.
  static constexpr uint16_t discard = 128;
  static constexpr uint16_t firstAccumulator = 256;
  /// Holds the moved source of a DPP instruction, or data on its way to LDS.
  static constexpr uint16_t moved = 512;
  /// Holds the data of a store that completes late.
  static constexpr uint16_t held = moved + 8;
  /// With room for the widest operand after any index, so that no instruction
  /// can reach outside the files, whatever its operands are.
  static constexpr uint16_t fileSize = moved + 33;
  /// The bits of `mode` that are zero for rounding to nearest.
  static constexpr uint32_t roundingModes = 0xf;

  Chip chip{};
  unsigned waveSize = 0;
  uint64_t pc = 0;
  bool scc = false;
  /// The MODE register.
  uint32_t mode = 0;
  /// Which operands `s_set_gpr_idx_on` has made relative to M0.
  uint8_t indexedOperands = 0;
  std::array<uint32_t, fileSize> scalars{};
  std::array<Lanes, fileSize> vectors{};

  uint64_t pair(unsigned index) const {
    return scalars[index] | uint64_t{scalars[index + 1]} << 32;
  }
  void setPair(unsigned index, uint64_t value) {
    scalars[index] = value;
    scalars[index + 1] = value >> 32;
  }
  LaneMask mask(unsigned index) const {
    return waveSize == 64 ? pair(index) : scalars[index];
  }
  void setMask(unsigned index, LaneMask value) {
    if (waveSize == 64)
      setPair(index, value);
    else
      scalars[index] = value;
  }
  LaneMask active() const { return mask(exec); }
  /// A multiple of 8 above every active lane. Vector instructions compute that
  /// many lanes and keep the active ones.
  unsigned laneLimit() const { return (std::bit_width(active()) + 7) & ~7U; }

  /// The bits of a scalar register or constant, before any modifier.
  uint64_t uniform(const Operand &operand, Type type) const {
    if (operand.kind >= Operand::Kind::Float)
      return convertConstant(operand, type);
    if (!operand.isScalar())
      return operand.bits;
    return type >= Type::Uint64 ? pair(operand.index) : scalars[operand.index];
  }
  /// One dword of any operand in one lane, before any modifier.
  uint32_t dword(const Operand &operand, unsigned lane,
                 unsigned offset = 0) const {
    return operand.isVector() ? vectors[operand.index + offset][lane]
                              : uniform(operand, Type::Int32);
  }

  /// Dword `part` of a source in the lanes below `limit`, with its field moved
  /// down and its modifiers applied. The result may be `storage`.
  const Lanes &read(const Operand &operand, Type type, unsigned part,
                    unsigned limit, Lanes &storage) const;
  /// Applies the output modifiers to `values`, and the dword above them in
  /// `upper` if the type has one, and writes the active lanes of operand 0.
  void write(const Instruction &instruction, Type type, Lanes &values,
             Lanes &upper);
  /// Applies the output modifiers to values of at most 32 bits.
  void finish(const Instruction &instruction, Type type, Lanes &values) const;
  void writeLanes(unsigned index, const Lanes &values, LaneMask lanes);

private:
  static uint64_t convertConstant(const Operand &operand, Type type);
};

} // namespace shapefuzz::emulator
