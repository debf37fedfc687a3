// Moves between registers and between lanes.

#include "device/emulator/lanewise.h"

namespace shapefuzz::emulator {
namespace {

/// A register relative to M0. One out of range is taken as the first.
uint16_t relative(uint16_t index, uint32_t offset) {
  return uint64_t{index} + offset < Registers::firstAccumulator ? index + offset
                                                                : 0;
}

enum IndexedOperand : uint8_t { IndexSource = 1, IndexDestination = 8 };

void moveIndexed(Registers &registers, const Instruction &move, uint8_t indexed,
                 uint32_t offset) {
  Operand from = move.operands[1];
  uint16_t to = move.operands[0].index;
  if (indexed & IndexSource && from.isVector())
    from.index = relative(from.index, offset);
  if (indexed & IndexDestination)
    to = relative(to, offset);
  Lanes values;
  forEachLane(registers.active(), [&](unsigned lane) {
    values[lane] = registers.dword(from, lane);
  });
  registers.writeLanes(to, values, registers.active());
}

void move(Registers &registers, const Instruction &instruction) {
  auto identity = [](uint32_t a) { return a; };
  if (registers.indexedOperands)
    moveIndexed(registers, instruction, registers.indexedOperands,
                registers.scalars[Registers::m0] & 0xff);
  else
    LaneFunction<decltype(identity)>::execute(registers, instruction);
}

template <uint8_t Indexed>
void moveRelative(Registers &registers, const Instruction &instruction) {
  moveIndexed(registers, instruction, Indexed,
              registers.scalars[Registers::m0]);
}

void swap(Registers &registers, const Instruction &instruction) {
  const Operand &a = instruction.operands[0], &b = instruction.operands[1];
  uint32_t mask = ~0U >> (32 - a.field.width);
  forEachLane(registers.active(), [&](unsigned lane) {
    uint32_t &x = registers.vectors[a.index][lane];
    uint32_t &y = registers.vectors[b.index][lane];
    uint32_t difference = (x >> a.field.offset ^ y >> b.field.offset) & mask;
    x ^= difference << a.field.offset;
    y ^= difference << b.field.offset;
  });
}

unsigned selectedLane(const Registers &registers,
                      const Instruction &instruction) {
  return registers.dword(instruction.operands[2], 0) % registers.waveSize;
}

template <unsigned FirstLane>
void countLowerLanes(Registers &registers, const Instruction &instruction) {
  Lanes values;
  forEachLane(registers.active(), [&](unsigned lane) {
    uint32_t lower = ((LaneMask{1} << lane) - 1) >> FirstLane;
    values[lane] =
        std::popcount(registers.dword(instruction.operands[1], lane) & lower) +
        registers.dword(instruction.operands[2], lane);
  });
  registers.writeLanes(instruction.operands[0].index, values,
                       registers.active());
}

/// Gives each active lane the value of `source` in lane `sourceLane(lane)`, or
/// zero if that lane is inactive.
template <typename SourceLane>
void gather(Registers &registers, const Instruction &instruction,
            const Operand &source, SourceLane sourceLane) {
  LaneMask active = registers.active();
  Lanes values;
  forEachLane(active, [&](unsigned lane) {
    unsigned from = sourceLane(lane) % registers.waveSize;
    values[lane] = hasLane(active, from) ? registers.dword(source, from) : 0;
  });
  registers.writeLanes(instruction.operands[0].index, values, active);
}

/// On RDNA3 each half of a wave of 64 permutes by itself.
unsigned addressedLane(const Registers &registers,
                       const Instruction &instruction, unsigned lane) {
  unsigned reach = architectureOf(registers.chip) == Architecture::Rdna3
                       ? 32
                       : registers.waveSize;
  uint32_t address =
      registers.dword(instruction.operands[1], lane) + instruction.offset;
  return lane / reach * reach + address / 4 % reach;
}

void permuteBackward(Registers &registers, const Instruction &instruction) {
  gather(registers, instruction, instruction.operands[2], [&](unsigned lane) {
    return addressedLane(registers, instruction, lane);
  });
}

void permuteForward(Registers &registers, const Instruction &instruction) {
  Lanes values{};
  forEachLane(registers.active(), [&](unsigned lane) {
    values[addressedLane(registers, instruction, lane)] =
        registers.dword(instruction.operands[2], lane);
  });
  registers.writeLanes(instruction.operands[0].index, values,
                       registers.active());
}

void swizzle(Registers &registers, const Instruction &instruction) {
  unsigned pattern = instruction.offset;
  gather(registers, instruction, instruction.operands[1], [&](unsigned lane) {
    if (pattern & 0x8000)
      return (lane & ~3U) | (pattern >> 2 * (lane & 3) & 3);
    return (lane & 32) |
           ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
  });
}

/// Writes `source`, moved across lanes, to `destination`. Returns the active
/// lanes that the move does not disable.
LaneMask applyMove(Registers &registers, const DataParallelMove &move,
                   const Operand &source, unsigned destination) {
  LaneMask active = registers.active();
  LaneMask enabled = active & move.enabledLanes;
  for (unsigned part = 0; part < source.count; ++part) {
    Lanes values;
    forEachLane(enabled, [&](unsigned lane) {
      unsigned from = move.sourceLane[lane];
      bool valid = from < registers.waveSize &&
                   (move.fetchInactive || hasLane(active, from));
      values[lane] = valid ? registers.dword(source, from, part) : 0;
      if (!valid && !move.boundControl)
        enabled &= ~(LaneMask{1} << lane);
    });
    registers.writeLanes(destination + part, values, enabled);
  }
  return enabled;
}

/// Each lane picks one of the 16 in its own row, or in the neighbouring row.
template <unsigned RowFlip>
void permuteRows(Registers &registers, const Instruction &instruction) {
  uint64_t selects = registers.dword(instruction.operands[2], 0) |
                     uint64_t{registers.dword(instruction.operands[3], 0)}
                         << 32;
  DataParallelMove move{.boundControl = (instruction.opSel & 2) != 0,
                        .fetchInactive = (instruction.opSel & 1) != 0};
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    move.sourceLane[lane] =
        ((lane & ~15U) ^ RowFlip) | (selects >> 4 * (lane & 15) & 15);
  applyMove(registers, move, instruction.operands[1],
            instruction.operands[0].index);
}

void swapHalves(Registers &registers, const Instruction &instruction) {
  if (registers.waveSize < maxLanes)
    return;
  Lanes values = registers.vectors[instruction.operands[1].index];
  std::ranges::rotate(values, values.begin() + maxLanes / 2);
  registers.writeLanes(instruction.operands[0].index, values,
                       registers.active());
}

/// Swaps the odd rows of operand 0 with the even rows of operand 1.
template <unsigned RowLength>
void swapRows(Registers &registers, const Instruction &instruction) {
  Lanes &first = registers.vectors[instruction.operands[0].index];
  Lanes &second = registers.vectors[instruction.operands[1].index];
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    if (lane & RowLength)
      std::swap(first[lane], second[lane - RowLength]);
}

/// It goes through the hardware of LDS, and completes as a load from there.
Semantics viaShared(void (*compute)(Registers &, const Instruction &)) {
  return {.compute = compute, .counter = Counter::Shared, .loads = true};
}

} // namespace

void issueDual(Registers &registers, const Instruction &pair) {
  const Instruction &first = pair.parts[0], &second = pair.parts[1];
  Lanes &destination = registers.vectors[first.operands[0].index];
  Lanes held = destination;
  first.compute(registers, first);
  std::swap(held, destination);
  second.compute(registers, second);
  destination = held;
}

void issueMoved(Registers &registers, const Instruction &instruction) {
  LaneMask active = registers.active();
  registers.setMask(Registers::exec,
                    applyMove(registers, *instruction.move,
                              instruction.operands[1], Registers::moved));
  instruction.parts[0].compute(registers, instruction.parts[0]);
  registers.setMask(Registers::exec, active);
}

void addLaneOps(InstructionSet &set) {
  set.add("v_mov_b32 v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32",
          computing(move));
  set.add("v_movrels_b32", computing(moveRelative<IndexSource>));
  set.add("v_movreld_b32", computing(moveRelative<IndexDestination>));
  set.add("v_movrelsd_b32",
          computing(moveRelative<IndexSource | IndexDestination>));
  set.add("v_swap_b32 v_swap_b16", computing(swap));
  set.add("v_readlane_b32",
          computing([](Registers &registers, const Instruction &read) {
            registers.scalars[read.operands[0].index] = registers.dword(
                read.operands[1], selectedLane(registers, read));
          }));
  set.add("v_readfirstlane_b32",
          computing([](Registers &registers, const Instruction &read) {
            registers.scalars[read.operands[0].index] = registers.dword(
                read.operands[1],
                std::countr_zero(registers.active()) % maxLanes);
          }));
  set.add("v_writelane_b32",
          computing([](Registers &registers, const Instruction &write) {
            registers.vectors[write.operands[0].index]
                             [selectedLane(registers, write)] =
                registers.dword(write.operands[1], 0);
          }));
  set.add("v_mbcnt_lo_u32_b32", computing(countLowerLanes<0>));
  set.add("v_mbcnt_hi_u32_b32", computing(countLowerLanes<32>));
  set.add("v_permlane16_b32", computing(permuteRows<0>));
  set.add("v_permlanex16_b32", computing(permuteRows<16>));
  set.add("v_permlane64_b32", computing(swapHalves));
  set.add("v_permlane16_swap_b32", computing(swapRows<16>));
  set.add("v_permlane32_swap_b32", computing(swapRows<32>));
  set.add("ds_bpermute_b32", viaShared(permuteBackward));
  set.add("ds_permute_b32", viaShared(permuteForward));
  set.add("ds_swizzle_b32", viaShared(swizzle));
}

} // namespace shapefuzz::emulator
