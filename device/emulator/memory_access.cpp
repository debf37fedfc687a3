#include "device/emulator/memory_access.h"

#include "device/emulator/wave.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <bitset>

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
    : instruction(instruction), wave(wave) {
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
bool MemoryAccess::isWidened(unsigned lane, uint64_t firstOffset,
                             uint64_t size) const {
  return (kind == Kind::Load || (kind == Kind::Atomic && totalBytes == 4)) &&
         firstOffset < size &&
         addresses.start[lane] % std::bit_ceil(totalBytes) == 0;
}

[[gnu::always_inline]] inline MemoryAccess::Location
MemoryAccess::locate(unsigned lane, uint64_t address, unsigned bytes) {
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
      cachedRegion = wave.launch().memory.find(base);
      if (cachedRegion && kind != Kind::Load)
        wave.launch().journal.noteStore(*cachedRegion);
    }
    location = {cachedRegion, address - cachedBase, /*isShared=*/true};
    // A narrow atomic writes back the rest of its dword.
    if (Word ignored; writes() && !wave.launch().bindings.empty() &&
                      strays(address, kind == Kind::Store ? bytes : 1, ignored))
      location = {};
  }

  if (Region *region = location.region) {
    uint64_t firstOffset = location.offset - (address - addresses.start[lane]);
    if ((kind == Kind::Load || location.offset >= region->readOnlyPrefix) &&
        (region->holds(location.offset, bytes) ||
         isWidened(lane, firstOffset, region->size())))
      return location;
  }
  reportFault(lane, address, bytes);
  return {};
}

void MemoryAccess::reportFault(unsigned lane, uint64_t address,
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
    where = address - cachedBase < cachedRegion->readOnlyPrefix
                ? "which is read-only"
                : "outside the kernel's bindings";
  else
    where = workgroup.launch.memory.describeMiss(address);
  wave.fail(DiagnosisKind::MemoryFault,
            llvm::formatv("{0} of {1} bytes at {2}, {3}",
                          kind == Kind::Load ? "read" : "write", bytes,
                          describeAddress(address), where),
            lane, address);
}

bool MemoryAccess::survivesRace(unsigned lane, uint64_t address,
                                Conflict conflict) {
  // Two waves that each add to a byte give the same sum in either order.
  bool isCertain = kind == Kind::Store && conflict.isWrite;
  constexpr size_t mostContended = 1 << 16;
  if (Launch &launch = wave.launch(); launch.contended.size() < mostContended)
    launch.contended.insert(address >> Launch::granuleBits);
  if (!isCertain && wave.launch().has(Doubt::Waves))
    return true;
  const Clock &clock = wave.launch().memory.clock;
  std::string what = llvm::formatv(
      "{0} at {1} races with a {2} by {3}",
      kind == Kind::Load ? "read" : "write", describeAddress(address),
      conflict.isWrite ? "write" : "read",
      conflict.stamp < clock.workgroup
          ? "another workgroup"
          : "another wave, with no barrier between");
  if (conflict.stamp >= clock.workgroup && wave.launch().crossesBarriers)
    what += " or no wait before the barrier";
  if (isCertain)
    wave.fail(DiagnosisKind::Race, what, lane, address);
  else
    wave.suspect(Doubt::Waves, what, lane, address);
  return !isCertain;
}

Word MemoryAccess::orient(Word word) const {
  if (wave.launch().order.swapsGarbage)
    std::swap(word.bits, word.twinBits);
  return word;
}

void MemoryAccess::noteUninitialised(const Operand &result, unsigned part,
                                     Origin origin, unsigned lane,
                                     uint64_t address, bool isStray) {
  wave.ensureTwin();
  if (origin == Origin::NeverWritten) {
    auto [read, isFirst] =
        wave.launch().uninitialisedReads.try_emplace(&instruction);
    if (isFirst)
      read->second = wave.launch().memory.addOrigin(
          (isStray ? describeAddress(address) +
                         " is outside the kernel's bindings, and was read by "
                   : "nothing wrote " + describeAddress(address) +
                         " before it was read by ") +
          wave.describePlace(lane));
    origin = read->second;
  }
  wave.latestOrigin = wave.originOf(result, part) = origin;
}

Word MemoryAccess::fromRegister(const Operand &from, unsigned part,
                                unsigned lane) {
  uint32_t bits = wave.registers.dword(from, lane, part);
  if (!wave.twin)
    return {bits, bits};
  Origin origin = wave.originOf(from, part);
  return {bits, wave.twin->dword(from, lane, part),
          origin >= Origin::FirstRead ? origin : wave.latestOrigin};
}

bool MemoryAccess::strays(uint64_t address, unsigned bytes, Word &word) const {
  uint32_t outside = 0;
  for (unsigned i = 0; i < bytes; ++i)
    if (!wave.launch().boundsAt(address + i).holds(address + i))
      outside |= 0xffU << 8 * i;
  if (outside)
    word = {(word.bits & ~outside) |
                (0x01010101U * uninitialisedByte & outside),
            (word.twinBits & ~outside) |
                (0x01010101U * twinUninitialisedByte & outside),
            Origin::NeverWritten};
  return outside != 0;
}

template <unsigned Size>
static void toRegister(Registers &registers, const Operand &result,
                       unsigned part, LaneMask lanes,
                       MemoryAccess::Placement placement, Lanes &values) {
  unsigned index = result.index + part;
  if (!result.isVector()) {
    registers.scalars[index] = placement.signExtend
                                   ? llvm::SignExtend32<8 * Size>(values[0])
                                   : values[0];
    return;
  }
  if constexpr (Size < 4) {
    Field field = placement.field;
    uint32_t mask = field.mask();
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
void MemoryAccess::loadPart(unsigned part) {
  const Operand &result = operand;
  Clock clock = wave.launch().memory.clock;
  Lanes values, twinValues;
  for (LaneMask rest = addresses.lanes; rest; rest &= rest - 1) {
    unsigned lane = std::countr_zero(rest);
    Word word;
    if (isInRange(lane, 4 * part + Size)) {
      uint64_t address = addresses.start[lane] + 4 * part;
      auto [region, offset, isShared] = locate(lane, address, Size);
      if (!region)
        return;
      if (isShared && !instruction.coherent)
        if (std::optional<Conflict> conflict =
                region->noteRead<Size>(offset, clock);
            conflict && !survivesRace(lane, address, *conflict))
          return;
      word = region->read<Size>(offset);
      bool isStray =
          !wave.launch().bindings.empty() && strays(address, Size, word);
      word = orient(word);
      if (word.origin != Origin::Initialised)
        noteUninitialised(result, part, word.origin, lane, address, isStray);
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
void MemoryAccess::storePart(unsigned part) {
  Field field = placement.field;
  Clock clock = wave.launch().memory.clock;
  for (LaneMask rest = addresses.lanes; rest; rest &= rest - 1) {
    unsigned lane = std::countr_zero(rest);
    if (!isInRange(lane, 4 * part + Size))
      continue;
    uint64_t address = addresses.start[lane] + 4 * part;
    auto [region, offset, isShared] = locate(lane, address, Size);
    if (!region)
      return;
    Word word = orient(fromRegister(operand, part, lane));
    word.bits >>= field.offset;
    word.twinBits >>= field.offset;
    if (isShared && !instruction.coherent)
      if (std::optional<Conflict> conflict =
              region->noteWrite<Size>(offset, word, clock);
          conflict && !survivesRace(lane, address, *conflict))
        return;
    region->write<Size>(offset, word);
  }
}

void MemoryAccess::begin(Kind what, unsigned bytes) {
  kind = what;
  totalBytes = bytes;
  wave.workgroup.stepsLeft -= std::popcount(addresses.lanes) *
                              llvm::divideCeil(bytes, 4) / dwordsPerStep;
  if (instruction.counter == Counter::Scalar)
    addresses.start[0] &= ~uint64_t{std::min(bytes, 4U) - 1};
  const Launch &launch = wave.launch();
  if (!launch.order.interleaving || wave.turn == 0)
    return;
  bool isContended = false;
  forEachLane(addresses.lanes, [&](unsigned lane) {
    for (uint64_t at :
         {addresses.start[lane], addresses.start[lane] + bytes - 1})
      isContended |= launch.contended.contains(at >> Launch::granuleBits);
  });
  wave.turn -= isContended;
}

std::optional<MemoryAccess::Batch> MemoryAccess::findBatch() const {
  if (totalBytes < 4 || instruction.coherent ||
      !llvm::isMask_64(addresses.lanes))
    return std::nullopt;
  std::span starts(addresses.start.data(), std::countr_one(addresses.lanes));
  const Workgroup &workgroup = wave.workgroup;
  bool isLds = isIn(sharedAperture, starts[0]);
  uint64_t base = isLds ? sharedAperture : GlobalMemory::baseOf(starts[0]);
  Region *region =
      isLds ? workgroup.shared.get() : workgroup.launch.memory.find(base);
  if (!region || region->size() < totalBytes)
    return std::nullopt;
  // An offset outside these bounds makes one of the differences negative.
  uint64_t first = base + (kind == Kind::Load ? 0 : region->readOnlyPrefix);
  uint64_t last = base + region->size() - totalBytes;
  if (Interval bounds = workgroup.launch.boundsAt(starts[0]);
      bounds.end != UINT64_MAX) {
    first = std::max(first, bounds.begin);
    last =
        std::min(last, std::max<uint64_t>(bounds.end, totalBytes) - totalBytes);
  }
  uint64_t signs = 0;
  for (uint64_t start : starts)
    signs |= (start - first) | (last - start);
  for (unsigned lane = 0; addresses.hasRange && lane < starts.size(); ++lane)
    signs |= uint64_t{addresses.inRange[lane]} - totalBytes;
  if (signs >> 63)
    return std::nullopt;
  if (kind != Kind::Load && !isLds)
    workgroup.launch.journal.noteStore(*region);
  return Batch{region, starts, -base};
}

static void transpose(Registers &registers, const Operand &result,
                      MemoryAccess::Placement placement) {
  unsigned width = placement.transposedWidth, group = placement.transposedLanes;
  unsigned perLane = 32 * result.count / width;
  uint32_t mask = (1U << width) - 1;
  std::array<Lanes, 4> columns = {};
  for (unsigned lane = 0; lane < registers.waveSize; ++lane)
    for (unsigned row = 0; row < perLane; ++row) {
      unsigned element = row * group + lane % group;
      unsigned from = element % perLane * width, to = row * width;
      uint32_t dword = registers.dword(
          result, lane / group * group + element / perLane, from / 32);
      columns[to / 32][lane] |= (dword >> from % 32 & mask) << to % 32;
    }
  for (unsigned part = 0; part < result.count; ++part)
    registers.writeLanes(result.index + part, columns[part],
                         llvm::maskTrailingOnes<LaneMask>(registers.waveSize));
}

void MemoryAccess::loadAll() {
  auto loadOne = totalBytes == 1   ? &MemoryAccess::loadPart<1>
                 : totalBytes == 2 ? &MemoryAccess::loadPart<2>
                                   : &MemoryAccess::loadPart<4>;
  std::optional<Batch> batch = findBatch();
  for (unsigned part = 0;
       4 * part < totalBytes && wave.state != Wave::State::Failed; ++part) {
    Lanes values;
    if (batch &&
        batch->region->readDwords(batch->addresses, batch->shift + 4 * part,
                                  wave.launch().memory.clock, values.data()))
      wave.withEachRegisters([&](Registers &registers) {
        toRegister<4>(registers, operand, part, addresses.lanes, placement,
                      values);
      });
    else
      (this->*loadOne)(part);
  }
  if (placement.transposedLanes && addresses.lanes)
    wave.withEachRegisters([&](Registers &registers) {
      transpose(registers, operand, placement);
    });
}

void MemoryAccess::storeAll() {
  auto storeOne = totalBytes == 1   ? &MemoryAccess::storePart<1>
                  : totalBytes == 2 ? &MemoryAccess::storePart<2>
                                    : &MemoryAccess::storePart<4>;
  std::optional<Batch> batch =
      operand.isVector() && !wave.twin ? findBatch() : std::nullopt;
  for (unsigned part = 0;
       4 * part < totalBytes && wave.state != Wave::State::Failed; ++part)
    if (!batch || !batch->region->writeDwords(
                      batch->addresses, batch->shift + 4 * part,
                      wave.launch().memory.clock,
                      wave.registers.vectors[operand.index + part].data()))
      (this->*storeOne)(part);
}

LaneMask MemoryAccess::findOverwritten() {
  unsigned size = std::min(totalBytes, 4U);
  auto forEachPart = [&](auto body) {
    forEachLane(addresses.lanes, [&](unsigned lane) {
      for (unsigned at = 0; at < totalBytes && isInRange(lane, at + size);
           at += 4)
        body(lane, at / 4, addresses.start[lane] + at);
    });
  };
  // Most stores have no two addresses that are even alike.
  std::bitset<1 << 14> seen;
  bool mayOverlap = false;
  forEachPart([&](unsigned, unsigned, uint64_t address) {
    uint64_t unit = address >> std::countr_zero(size);
    auto bit = seen[(unit ^ unit >> 14) % seen.size()];
    mayOverlap |= bit || (address & (size - 1));
    bit = true;
  });
  LaneMask overwritten = 0;
  if (mayOverlap)
    forEachPart([&](unsigned lane, unsigned part, uint64_t address) {
      Location location = locate(lane, address, size);
      uint32_t stored = orient(fromRegister(operand, part, lane)).bits >>
                        placement.field.offset;
      for (unsigned i = 0; location.region && i < size; ++i)
        if (location.region->read<1>(location.offset + i).bits !=
            (stored >> 8 * i & 0xff))
          overwritten |= LaneMask{1} << lane;
    });
  return overwritten;
}

void MemoryAccess::complete() {
  if (kind == Kind::Load)
    return loadAll();
  if (kind == Kind::Atomic)
    return;
  if (!held.empty()) {
    operand = {.kind = Operand::Kind::Vector, .index = Registers::held};
    const Lanes *next = held.data();
    wave.withEachRegisters([&](Registers &registers) {
      std::copy_n(std::exchange(next, next + held.size() / 2), held.size() / 2,
                  &registers.vectors[operand.index]);
    });
  }
  storeAll();
  if (instruction.coherent || isIn(privateAperture, firstAddress()) ||
      wave.state == Wave::State::Failed)
    return;
  LaneMask overwritten = findOverwritten();
  if (!overwritten)
    return;
  unsigned lane = std::countr_zero(overwritten);
  wave.suspect(Doubt::Lanes,
               "write at " + describeAddress(addresses.start[lane]) +
                   " races with a write by another lane",
               lane, addresses.start[lane]);
  if (wave.launch().order.lastLaneLoses) {
    addresses.lanes = overwritten;
    storeAll();
  }
}

void MemoryAccess::holdData() {
  if (kind != Kind::Store)
    return;
  for (const Registers *registers :
       {&wave.registers, wave.twin ? wave.twin.get() : &wave.registers})
    for (unsigned part = 0; 4 * part < totalBytes; ++part)
      held.push_back(registers->vectors[operand.index + part]);
}

void MemoryAccess::carryOver() {
  Launch &launch = wave.launch();
  launch.crossesBarriers = true;
  forEachLane(addresses.lanes, [&](unsigned lane) {
    unsigned bytes = addresses.hasRange
                         ? std::min(totalBytes, addresses.inRange[lane])
                         : totalBytes;
    if (bytes < std::min(totalBytes, 4U))
      return;
    if (Location first = locate(lane, addresses.start[lane], 1); first.isShared)
      first.region->carryOver(first.offset, bytes, writes(),
                              launch.memory.clock);
  });
}

bool MemoryAccess::isToShared() const {
  return isIn(sharedAperture, firstAddress());
}

Counter MemoryAccess::counter() const {
  return instruction.isFlat && isToShared() ? Counter::Shared
                                            : *instruction.counter;
}

Interval MemoryAccess::extent() const {
  Interval extent{UINT64_MAX, 0};
  forEachLane(addresses.lanes, [&](unsigned lane) {
    if (isInRange(lane, 1))
      extent = {std::min(extent.begin, addresses.start[lane]),
                std::max(extent.end, addresses.start[lane] + totalBytes)};
  });
  return extent;
}

bool MemoryAccess::mayBeOvertaken() const {
  if (instruction.toShared)
    return writes();
  return wave.workgroup.waves.size() > 1 && addresses.lanes &&
         kind != Kind::Atomic && !instruction.coherent &&
         !isIn(privateAperture, firstAddress()) &&
         (!writes() || isToShared() || !wave.launch().sharesCache);
}

void MemoryAccess::load(const Operand &result, unsigned bytes, Placement how) {
  operand = result;
  placement = how;
  begin(Kind::Load, bytes);
  if (!instruction.toShared)
    wave.inFlight.expect(instruction, counter(), result, how.field,
                         addresses.lanes);
  wave.inFlight.start(*this);
}

void MemoryAccess::store(const Operand &data, unsigned bytes, Field field) {
  operand = data;
  placement.field = field;
  begin(Kind::Store, bytes);
  wave.inFlight.start(*this);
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
  begin(Kind::Atomic, bytes);
  if (result)
    wave.inFlight.expect(instruction, counter(), *result, {}, addresses.lanes);
  wave.inFlight.start(*this);
  const Operand discarded{.index = Registers::discard};
  unsigned parts = bytes / 4;
  forEachLane(addresses.lanes, [&](unsigned lane) {
    Value old, given, expected;
    uint64_t address = addresses.start[lane];
    Location location;
    if (wave.state == Wave::State::Running && isInRange(lane, bytes))
      location = locate(lane, address, bytes);
    if (location.region) {
      for (unsigned part = 0; part < parts; ++part) {
        Word word =
            orient(location.region->read<4>(location.offset + 4 * part));
        if (word.origin != Origin::Initialised)
          noteUninitialised(result ? *result : discarded, part, word.origin,
                            lane, address);
        old.add(part, word);
        given.add(part, fromRegister(data, part, lane));
        expected.add(part, fromRegister(comparand, part, lane));
      }
      Value updated{function(old.bits, given.bits, expected.bits),
                    function(old.twinBits, given.twinBits, expected.twinBits)};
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
