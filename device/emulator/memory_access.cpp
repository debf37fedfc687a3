#include "device/emulator/memory_access.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace shapefuzz::emulator {

/// Moving this many dwords takes about as long as a plain instruction.
static constexpr unsigned dwordsPerStep = 4;

static bool isIn(uint64_t aperture, uint64_t address) {
  return address >> 32 == aperture >> 32;
}

static std::string describeAddress(uint64_t address) {
  if (isIn(sharedAperture, address))
    return llvm::formatv("LDS address {0:x}", address - sharedAperture);
  if (isIn(privateAperture, address))
    return llvm::formatv("scratch address {0:x}", address - privateAperture);
  return llvm::formatv("address {0:x}", address);
}

MemoryAccess::MemoryAccess(Wave &wave, const Instruction &instruction,
                           Segment segment, const MemoryOperands &operands,
                           int32_t offset)
    : wave(wave), instruction(instruction) {
  if (!computeAddresses(segment, wave.registers, instruction, operands, offset,
                        addresses))
    wave.fail(DiagnosisKind::Unsupported,
              "the emulator does not implement swizzled buffers");
  if (!wave.twin)
    return;
  Addresses other;
  computeAddresses(segment, *wave.twin, instruction, operands, offset, other);
  forEachLane(addresses.lanes, [&](unsigned lane) {
    if (addresses.start[lane] != other.start[lane])
      wave.suspectUninitialised("an address", lane, addresses.start[lane]);
  });
}

/// LLVM widens loads up to an alignment that it knows, and makes a narrow
/// atomic from accesses to the whole dword. What lies beyond the end is
/// uninitialised.
bool MemoryAccess::isWidened(Kind kind, unsigned lane, uint64_t firstOffset,
                             uint64_t size) const {
  return (kind == Kind::Load || (kind == Kind::Atomic && totalBytes == 4)) &&
         firstOffset < size &&
         addresses.start[lane] % std::bit_ceil(totalBytes) == 0;
}

[[gnu::always_inline]] inline MemoryAccess::Location
MemoryAccess::locate(Kind kind, unsigned lane, uint64_t address,
                     unsigned bytes) {
  Location location;
  if (isIn(privateAperture, address)) {
    uint64_t perLane = wave.scratchPerLane();
    uint64_t offset = address - privateAperture;
    if (offset + bytes <= perLane)
      return {wave.scratch.get(), lane * perLane + offset, /*isShared=*/false};
  } else if (isIn(sharedAperture, address)) {
    location = {wave.workgroup.shared.get(), address - sharedAperture,
                /*isShared=*/true};
  } else {
    if (uint64_t base = GlobalMemory::baseOf(address); base != cachedBase) {
      cachedBase = base;
      cachedRegion = wave.workgroup.memory.find(base);
      if (cachedRegion && kind != Kind::Load)
        wave.workgroup.journal.noteStore(*cachedRegion);
    }
    location = {cachedRegion, address - cachedBase, /*isShared=*/true};
  }

  if (Region *region = location.region) {
    uint64_t firstOffset = location.offset - (address - addresses.start[lane]);
    if ((kind == Kind::Load || location.offset >= region->readOnlyPrefix) &&
        (region->holds(location.offset, bytes) ||
         isWidened(kind, lane, firstOffset, region->size())))
      return location;
  }
  reportFault(kind, lane, address, bytes);
  return {};
}

void MemoryAccess::reportFault(Kind kind, unsigned lane, uint64_t address,
                               unsigned bytes) {
  const Workgroup &workgroup = wave.workgroup;
  std::string where;
  if (isIn(sharedAperture, address))
    where =
        llvm::formatv("outside the {0} bytes of LDS", workgroup.shared->size());
  else if (isIn(privateAperture, address))
    where = llvm::formatv("outside the {0} bytes of scratch",
                          wave.scratchPerLane());
  else if (cachedRegion && cachedRegion->holds(address - cachedBase, bytes))
    where = "which is read-only";
  else
    where = workgroup.memory.describeMiss(address);
  wave.fail(DiagnosisKind::MemoryFault,
            llvm::formatv("{0} of {1} bytes at {2}, {3}",
                          kind == Kind::Load ? "read" : "write", bytes,
                          describeAddress(address), where),
            lane, address);
}

bool MemoryAccess::survivesRace(Kind kind, unsigned lane, uint64_t address,
                                Conflict conflict) {
  // Two waves that each add to a byte give the same sum in either order.
  bool isCertain = kind == Kind::Store && conflict.isWrite;
  if (!isCertain && wave.workgroup.suspicion)
    return true;
  const Clock &clock = wave.workgroup.memory.clock;
  std::string what = llvm::formatv(
      "{0} at {1} races with a {2} by {3}",
      kind == Kind::Load ? "read" : "write", describeAddress(address),
      conflict.isWrite ? "write" : "read",
      conflict.stamp < clock.workgroup
          ? "another workgroup"
          : "another wave, with no barrier between");
  if (isCertain)
    wave.fail(DiagnosisKind::Race, what, lane, address);
  else
    wave.suspect(DiagnosisKind::Race, what, lane, address);
  return !isCertain;
}

Word MemoryAccess::orient(Word word) const {
  if (wave.workgroup.run == Run::Mirrored)
    std::swap(word.bits, word.twinBits);
  return word;
}

void MemoryAccess::noteUninitialised(const Operand &result, unsigned part,
                                     Origin origin, unsigned lane,
                                     uint64_t address) {
  wave.ensureTwin();
  if (origin == Origin::NeverWritten) {
    auto [read, isFirst] =
        wave.workgroup.uninitialisedReads.try_emplace(&instruction);
    if (isFirst)
      read->second = wave.workgroup.memory.addOrigin(
          "nothing wrote " + describeAddress(address) +
          " before it was read by " + wave.describePlace(lane));
    origin = read->second;
  }
  wave.latestOrigin = wave.originOf(result, part) = origin;
}

Word MemoryAccess::fromRegister(const Operand &operand, unsigned part,
                                unsigned lane) {
  uint32_t bits = wave.registers.dword(operand, lane, part);
  if (!wave.twin)
    return {bits, bits};
  Origin origin = wave.originOf(operand, part);
  return {bits, wave.twin->dword(operand, lane, part),
          origin >= Origin::FirstRead ? origin : wave.latestOrigin};
}

template <unsigned Size>
static void toRegister(Registers &registers, const Operand &result,
                       unsigned part, LaneMask lanes,
                       MemoryAccess::Placement placement, Lanes &values) {
  unsigned index = result.index + part;
  if (!result.isVector()) {
    registers.scalars[index] = values[0];
    return;
  }
  if constexpr (Size < 4) {
    Field field = placement.field;
    uint32_t mask = ~0U >> (32 - field.width) << field.offset;
    forEachLane(lanes, [&](unsigned lane) {
      uint32_t value = placement.signExtend
                           ? llvm::SignExtend32<8 * Size>(values[lane])
                           : values[lane];
      values[lane] = (value << field.offset & mask) |
                     (registers.vectors[index][lane] & ~mask);
    });
  }
  registers.writeLanes(index, values, lanes);
}

template <unsigned Size>
void MemoryAccess::loadPart(const Operand &result, unsigned part,
                            Placement placement) {
  Clock clock = wave.workgroup.memory.clock;
  Lanes values, twinValues;
  for (LaneMask rest = addresses.lanes; rest; rest &= rest - 1) {
    unsigned lane = std::countr_zero(rest);
    Word word;
    if (isInRange(lane, 4 * part + Size)) {
      uint64_t address = addresses.start[lane] + 4 * part;
      auto [region, offset, isShared] = locate(Kind::Load, lane, address, Size);
      if (!region)
        return;
      if (isShared && !instruction.coherent)
        if (std::optional<Conflict> conflict =
                region->noteRead<Size>(offset, clock);
            conflict && !survivesRace(Kind::Load, lane, address, *conflict))
          return;
      word = orient(region->read<Size>(offset));
      if (word.origin != Origin::Initialised)
        noteUninitialised(result, part, word.origin, lane, address);
    }
    values[lane] = word.bits;
    twinValues[lane] = word.twinBits;
  }
  toRegister<Size>(wave.registers, result, part, addresses.lanes, placement,
                   values);
  if (wave.twin)
    toRegister<Size>(*wave.twin, result, part, addresses.lanes, placement,
                     twinValues);
}

template <unsigned Size>
void MemoryAccess::storePart(const Operand &data, unsigned part, Field field) {
  Clock clock = wave.workgroup.memory.clock;
  for (LaneMask rest = addresses.lanes; rest; rest &= rest - 1) {
    unsigned lane = std::countr_zero(rest);
    if (!isInRange(lane, 4 * part + Size))
      continue;
    uint64_t address = addresses.start[lane] + 4 * part;
    auto [region, offset, isShared] = locate(Kind::Store, lane, address, Size);
    if (!region)
      return;
    Word word = orient(fromRegister(data, part, lane));
    word.bits >>= field.offset;
    word.twinBits >>= field.offset;
    if (isShared && !instruction.coherent)
      if (std::optional<Conflict> conflict =
              region->noteWrite<Size>(offset, word, clock);
          conflict && !survivesRace(Kind::Store, lane, address, *conflict))
        return;
    region->write<Size>(offset, word);
  }
}

void MemoryAccess::begin(unsigned bytes) {
  totalBytes = bytes;
  wave.workgroup.stepsLeft -= std::popcount(addresses.lanes) *
                              llvm::divideCeil(bytes, 4) / dwordsPerStep;
}

std::optional<MemoryAccess::Batch> MemoryAccess::findBatch(Kind kind) const {
  if (totalBytes < 4 || instruction.coherent ||
      !llvm::isMask_64(addresses.lanes))
    return std::nullopt;
  std::span starts(addresses.start.data(), std::countr_one(addresses.lanes));
  const Workgroup &workgroup = wave.workgroup;
  bool isLds = isIn(sharedAperture, starts[0]);
  uint64_t base = isLds ? sharedAperture : GlobalMemory::baseOf(starts[0]);
  Region *region = isLds ? workgroup.shared.get() : workgroup.memory.find(base);
  if (!region || region->size() < totalBytes)
    return std::nullopt;
  // An offset outside these bounds makes one of the differences negative.
  uint64_t first = base + (kind == Kind::Load ? 0 : region->readOnlyPrefix);
  uint64_t last = base + region->size() - totalBytes;
  uint64_t signs = 0;
  for (uint64_t start : starts)
    signs |= (start - first) | (last - start);
  for (unsigned lane = 0; addresses.hasRange && lane < starts.size(); ++lane)
    signs |= uint64_t{addresses.inRange[lane]} - totalBytes;
  if (signs >> 63)
    return std::nullopt;
  if (kind != Kind::Load && !isLds)
    workgroup.journal.noteStore(*region);
  return Batch{region, starts, -base};
}

void MemoryAccess::load(const Operand &result, unsigned bytes,
                        Placement placement) {
  begin(bytes);
  auto loadOne = bytes == 1   ? &MemoryAccess::loadPart<1>
                 : bytes == 2 ? &MemoryAccess::loadPart<2>
                              : &MemoryAccess::loadPart<4>;
  std::optional<Batch> batch = findBatch(Kind::Load);
  for (unsigned part = 0;
       4 * part < bytes && wave.state == Wave::State::Running; ++part) {
    Lanes values;
    if (batch &&
        batch->region->readDwords(batch->addresses, batch->shift + 4 * part,
                                  wave.workgroup.memory.clock, values.data()))
      wave.withEachRegisters([&](Registers &registers) {
        toRegister<4>(registers, result, part, addresses.lanes, placement,
                      values);
      });
    else
      (this->*loadOne)(result, part, placement);
  }
}

void MemoryAccess::store(const Operand &data, unsigned bytes, Field field) {
  begin(bytes);
  auto storeOne = bytes == 1   ? &MemoryAccess::storePart<1>
                  : bytes == 2 ? &MemoryAccess::storePart<2>
                               : &MemoryAccess::storePart<4>;
  std::optional<Batch> batch =
      data.isVector() && !wave.twin ? findBatch(Kind::Store) : std::nullopt;
  for (unsigned part = 0;
       4 * part < bytes && wave.state == Wave::State::Running; ++part)
    if (!batch || !batch->region->writeDwords(
                      batch->addresses, batch->shift + 4 * part,
                      wave.workgroup.memory.clock,
                      wave.registers.vectors[data.index + part].data()))
      (this->*storeOne)(data, part, field);
}

namespace {

/// One or two words as a value, for a wave and for its twin.
struct Value {
  uint64_t bits = 0;
  uint64_t twinBits = 0;

  void add(unsigned part, Word word) {
    bits |= uint64_t{word.bits} << 32 * part;
    twinBits |= uint64_t{word.twinBits} << 32 * part;
  }
  Word word(unsigned part, Origin origin) const {
    return {static_cast<uint32_t>(bits >> 32 * part),
            static_cast<uint32_t>(twinBits >> 32 * part), origin};
  }
};

} // namespace

void MemoryAccess::update(const Operand *result, const Operand &data,
                          const Operand &comparand, unsigned bytes,
                          Update function) {
  begin(bytes);
  const Operand discarded{.index = Registers::discard};
  unsigned parts = bytes / 4;
  forEachLane(addresses.lanes, [&](unsigned lane) {
    Value old, operand, expected;
    uint64_t address = addresses.start[lane];
    Location location;
    if (wave.state == Wave::State::Running && isInRange(lane, bytes))
      location = locate(Kind::Atomic, lane, address, bytes);
    if (location.region) {
      for (unsigned part = 0; part < parts; ++part) {
        Word word =
            orient(location.region->read<4>(location.offset + 4 * part));
        if (word.origin != Origin::Initialised)
          noteUninitialised(result ? *result : discarded, part, word.origin,
                            lane, address);
        old.add(part, word);
        operand.add(part, fromRegister(data, part, lane));
        expected.add(part, fromRegister(comparand, part, lane));
      }
      Value updated{
          function(old.bits, operand.bits, expected.bits),
          function(old.twinBits, operand.twinBits, expected.twinBits)};
      for (unsigned part = 0; part < parts; ++part)
        location.region->writeWithin(
            location.offset + 4 * part,
            orient(updated.word(part, wave.latestOrigin)));
    }
    for (unsigned part = 0; result && part < parts; ++part) {
      wave.registers.vectors[result->index + part][lane] =
          old.bits >> 32 * part;
      if (wave.twin)
        wave.twin->vectors[result->index + part][lane] =
            old.twinBits >> 32 * part;
    }
  });
}

} // namespace shapefuzz::emulator
