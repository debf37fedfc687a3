#pragma once

#include "device/emulator/registers.h"

namespace shapefuzz::emulator {

/// The families of memory instructions, which differ in how they address.
enum class Segment { Scalar, Global, Flat, Scratch, Buffer, Shared };

/// CDNA2 reaches scratch through a swizzled buffer, which a wave is given.
inline constexpr uint32_t scratchDescriptor[] = {0, 0x8000'0000, ~0U,
                                                 0x00e0'0000};

/// The operands of a memory instruction, by role.
struct MemoryOperands {
  MemoryOperands(Segment segment, const Instruction &instruction,
                 bool hasResult, bool hasData);

  const Operand *result;
  const Operand *data;
  /// In vector registers, except for a scalar load.
  const Operand *address;
  /// What is added to it from scalar registers: a base, an offset, or a buffer
  /// descriptor that the operand after it completes.
  const Operand *base;
};

/// Where the lanes of an instruction go. LDS and scratch are given as flat
/// addresses in their apertures.
struct Addresses {
  std::array<uint64_t, maxLanes> start;
  /// How many bytes from `start` are in a buffer's range. Loads beyond give
  /// zero and stores are dropped, which is no fault.
  std::array<uint32_t, maxLanes> inRange;
  /// A scalar load is lane 0.
  LaneMask lanes;
  bool hasRange = false;
};

/// False for another swizzled buffer, which is not implemented. `offset` is the
/// instruction's own, in bytes.
bool computeAddresses(Segment segment, const Registers &registers,
                      const Instruction &instruction,
                      const MemoryOperands &operands, int32_t offset,
                      Addresses &addresses);

} // namespace shapefuzz::emulator
