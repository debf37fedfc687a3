#include "device/emulator/addressing.h"

#include "device/emulator/global_memory.h"

namespace shapefuzz::emulator {
namespace {

/// The fields of a buffer descriptor that untyped accesses use.
struct BufferDescriptor {
  BufferDescriptor(const Registers &registers, unsigned index)
      : isRdna(!isCdna(registers.chip)) {
    uint64_t low = registers.pair(index);
    uint32_t flags = registers.scalars[index + 3];
    base = low & 0xffff'ffff'ffff;
    stride = low >> 48 & 0x3fff;
    records = registers.scalars[index + 2];
    if (architectureOf(registers.chip) == Architecture::Rdna4)
      stride *= std::array{1, 4, 8, 32}[flags >> 18 & 3];
    bool addsLaneId = flags >> 23 & 1;
    isScratch = flags == scratchDescriptor[3];
    isSwizzled = addsLaneId || low >> (isRdna ? 62 : 63) != 0;
    rule = static_cast<Rule>(flags >> 28 & 3);
  }

  /// How many bytes from an address are in range.
  uint32_t bytesInRange(std::optional<uint32_t> index, uint32_t offset,
                        uint32_t scalarOffset) const {
    auto remaining = [](uint64_t size, uint64_t used) -> uint32_t {
      return used < size ? size - used : 0;
    };
    // CDNA has no field for the rule.
    Rule chosen = isRdna ? rule : index && stride ? Rule::Index : Rule::Raw;
    bool hasRecord = index.value_or(0) < records;
    switch (chosen) {
    case Rule::Structured:
      return hasRecord ? remaining(stride, offset) : 0;
    case Rule::Index:
      return hasRecord ? ~0U : 0;
    case Rule::NonEmpty:
      return records ? ~0U : 0;
    case Rule::Raw:
      break;
    }
    // The manuals of RDNA count the scalar offset. Those of CDNA leave it out,
    // but gfx950 was measured to count it (ROCm/rocm-systems#10928).
    return remaining(records, uint64_t{offset} + scalarOffset);
  }

  enum class Rule { Structured, Index, NonEmpty, Raw };

  bool isRdna;
  bool isSwizzled;
  bool isScratch;
  uint64_t base;
  uint32_t stride;
  uint32_t records;
  Rule rule;
};

bool addressBuffer(const Registers &registers, const Instruction &instruction,
                   const MemoryOperands &operands, Addresses &addresses) {
  BufferDescriptor buffer(registers, operands.base->index);
  uint32_t scalarOffset = registers.dword(operands.base[1], 0);
  addresses.hasRange = !buffer.isScratch;
  forEachLane(addresses.lanes, [&](unsigned lane) {
    std::optional<uint32_t> index;
    if (instruction.indexEnabled)
      index = registers.dword(*operands.address, lane);
    uint32_t offset = instruction.offset;
    if (instruction.offsetEnabled)
      offset +=
          registers.dword(*operands.address, lane, instruction.indexEnabled);
    addresses.start[lane] = buffer.base + scalarOffset + offset +
                            uint64_t{index.value_or(0)} * buffer.stride;
    // Its base and scalar offset count the bytes of a whole wave.
    if (buffer.isScratch)
      addresses.start[lane] =
          privateAperture |
          static_cast<uint32_t>(
              static_cast<uint32_t>(buffer.base + scalarOffset) / maxLanes +
              offset);
    addresses.inRange[lane] = buffer.bytesInRange(index, offset, scalarOffset);
  });
  return !buffer.isSwizzled || buffer.isScratch;
}

} // namespace

MemoryOperands::MemoryOperands(Segment segment, const Instruction &instruction,
                               bool hasResult, bool hasData) {
  result = instruction.operands.data();
  bool isBuffer = segment == Segment::Buffer;
  address = result + (isBuffer || hasResult);
  data = isBuffer ? result : address + 1;
  base = address + (!isBuffer && hasData ? 2 : 1);
}

bool computeAddresses(Segment segment, const Registers &registers,
                      const Instruction &instruction,
                      const MemoryOperands &operands, int32_t offset,
                      Addresses &addresses) {
  const Operand &address = *operands.address, &base = *operands.base;
  addresses.lanes = segment == Segment::Scalar ? 1 : registers.active();
  auto fill = [&](auto start) {
    for (unsigned lane = 0, limit = registers.laneLimit(); lane < limit; ++lane)
      addresses.start[lane] = start(lane);
  };
  const Lanes &low = registers.vectors[address.index];
  const Lanes &high = registers.vectors[address.index + 1];

  switch (segment) {
  case Segment::Scalar: {
    uint64_t added = base.isScalar() ? registers.dword(base, 0) : base.bits;
    addresses.start[0] = registers.pair(address.index) + added + offset;
    break;
  }
  case Segment::Global:
  case Segment::Flat:
    if (base.isScalar())
      fill([&, start = registers.pair(base.index) + offset](unsigned lane) {
        return start + low[lane];
      });
    else
      fill([&](unsigned lane) {
        return (low[lane] | uint64_t{high[lane]} << 32) + offset;
      });
    break;
  case Segment::Scratch:
    fill([&, start = registers.dword(base, 0) + offset](unsigned lane) {
      return privateAperture | (start + registers.dword(address, lane));
    });
    break;
  case Segment::Shared:
    fill([&](unsigned lane) { return sharedAperture | (low[lane] + offset); });
    break;
  case Segment::Buffer:
    return addressBuffer(registers, instruction, operands, addresses);
  }
  return true;
}

} // namespace shapefuzz::emulator
