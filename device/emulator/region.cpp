#include "device/emulator/region.h"

#include "core/vectorized.h"
#include "device/emulator/registers.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <sys/mman.h>

namespace shapefuzz::emulator {

static constexpr uint64_t bytesPerEntry =
    3 * sizeof(Stamp) + sizeof(Origin) + 2;

void Region::layOut(uint64_t size) {
  uint64_t entries = size + slack;
  length = size;
  readers = static_cast<Stamp *>(storage.get());
  writers = readers + entries;
  changers = writers + entries;
  origins = reinterpret_cast<Origin *>(changers + entries);
  values = reinterpret_cast<uint8_t *>(origins + entries);
  twinValues = values + entries;
}

std::unique_ptr<Region> Region::createSparse(uint64_t size,
                                             std::vector<Stretch> stretches) {
  // A shared mapping does not count toward the limit on a worker's data.
  uint64_t bytes = (size + slack) * bytesPerEntry;
  void *block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block == MAP_FAILED)
    return nullptr;
  auto region = std::make_unique<Region>();
  region->storage.reset(block,
                        [bytes](void *mapped) { munmap(mapped, bytes); });
  region->layOut(size);
  region->isSparse = true;
  region->stretches = std::move(stretches);
  return region;
}

void Region::noteWritten(uint64_t offset, unsigned bytes) {
  for (uint64_t at = offset; at < offset + bytes; ++at)
    if (origins[at] == Origin::NeverWritten)
      written.push_back(at);
}

std::map<uint64_t, Word> Region::writtenBytes() const {
  std::map<uint64_t, Word> bytes;
  for (uint64_t at : written)
    bytes[at] = read<1>(at);
  return bytes;
}

std::optional<uint8_t> Region::patternAt(uint64_t offset) const {
  for (const auto &[start, bytes, pattern] : stretches)
    if (offset - start < bytes)
      return pattern[(offset - start) % pattern.size()];
  return std::nullopt;
}

std::unique_ptr<Region> Region::create(uint64_t size, uint8_t *hostBytes) {
  auto region = std::make_unique<Region>();
  region->storage.reset(std::calloc(size + slack, bytesPerEntry), std::free);
  if (!region->storage)
    return nullptr;
  region->layOut(size);
  if (hostBytes) {
    region->isOnHost = true;
    region->values = hostBytes;
    region->initialisedPrefix = size;
  }
  return region;
}

void Region::reset() {
  std::fill_n(origins, length, Origin::NeverWritten);
  initialisedPrefix = 0;
}

void Region::forgetAccesses() {
  std::fill_n(readers, 3 * (length + slack), 0);
  latestWrite = 0;
}

void Region::upload(uint64_t offset, const void *data, uint64_t bytes) {
  std::copy_n(static_cast<const uint8_t *>(data), bytes, values + offset);
  std::fill_n(origins + offset, bytes, Origin::Initialised);
  if (offset <= initialisedPrefix)
    initialisedPrefix = std::max(initialisedPrefix, offset + bytes);
}

void Region::writeWithin(uint64_t offset, Word word) {
  for (uint64_t at = offset; at < std::min(offset + 4, length); ++at) {
    write<1>(at, word);
    word.bits >>= 8;
    word.twinBits >>= 8;
  }
}

void Region::carryOver(uint64_t offset, uint64_t bytes, bool isWrite,
                       Clock clock) {
  for (uint64_t at = offset; at < std::min(offset + bytes, length); ++at) {
    if (!isWrite) {
      readers[at] = clock.withReader(readers[at]);
      continue;
    }
    writers[at] = clock.now;
    if (changers[at] >= clock.workgroup)
      changers[at] = clock.now;
  }
}

namespace {

/// One for each byte of a dword.
using DwordStamps = Stamp __attribute__((ext_vector_type(4)));
using DwordFlags = int32_t __attribute__((ext_vector_type(4)));

// The stamps of a dword are not aligned as a vector must be.

DwordStamps dwordAt(const Stamp *stamps, uint64_t offset) {
  DwordStamps dword;
  std::memcpy(&dword, stamps + offset, sizeof dword);
  return dword;
}

void setDword(Stamp *stamps, uint64_t offset, DwordStamps dword) {
  std::memcpy(stamps + offset, &dword, sizeof dword);
}

SHAPEFUZZ_VECTORIZED void
noteReads(Stamp *readers, std::span<const uint64_t> offsets, Clock clock) {
  for (uint64_t offset : offsets)
    setDword(readers, offset, clock.withReader(dwordAt(readers, offset)));
}

SHAPEFUZZ_VECTORIZED bool isAnyConcurrent(const Stamp *stamps,
                                          std::span<const uint64_t> offsets,
                                          uint64_t shift, Clock clock) {
  DwordFlags found = 0;
  for (uint64_t offset : offsets)
    found |= clock.isConcurrent(dwordAt(stamps, offset + shift));
  return __builtin_reduce_or(found);
}

/// The lanes with the offset of the lane `distance` before them.
SHAPEFUZZ_VECTORIZED LaneMask repeatsAt(std::span<const uint64_t> offsets,
                                        size_t distance) {
  LaneMask repeats = 0;
  for (size_t lane = distance; lane < offsets.size(); ++lane)
    repeats |= LaneMask{offsets[lane] == offsets[lane - distance]} << lane;
  return repeats;
}

/// Lanes that stand for all. Those that share an offset are mostly neighbours,
/// or a row of a tile apart.
LaneMask representatives(std::span<const uint64_t> offsets) {
  LaneMask lanes =
      llvm::maskTrailingOnes<LaneMask>(offsets.size()) & ~repeatsAt(offsets, 1);
  for (LaneMask rest = lanes & ~LaneMask{1}; rest; rest &= rest - 1)
    if (size_t lane = std::countr_zero(rest); offsets[lane] == offsets[0])
      return lanes & ~repeatsAt(offsets, lane);
  return lanes;
}

} // namespace

bool Region::readDwords(std::span<const uint64_t> offsets, uint64_t shift,
                        Clock clock, uint32_t *dwords) {
  const uint8_t *bytes = values;
  for (uint64_t offset : offsets)
    std::memcpy(dwords++, bytes + (offset + shift), 4);
  std::array<uint64_t, maxLanes> distinct;
  size_t count = 0;
  forEachLane(representatives(offsets), [&](unsigned lane) {
    distinct[count++] = offsets[lane] + shift;
  });
  std::span checked(distinct.data(), count);
  for (uint64_t at : checked)
    if (at + 4 > initialisedPrefix && !isInitialised<4>(at))
      return false;
  noteReads(readers, checked, clock);
  return latestWrite < clock.launch ||
         !isAnyConcurrent(changers, checked, 0, clock);
}

bool Region::writeDwords(std::span<const uint64_t> offsets, uint64_t shift,
                         Clock clock, const uint32_t *dwords) {
  for (const Stamp *stamps : {readers, writers, changers})
    if (isAnyConcurrent(stamps, offsets, shift, clock))
      return false;
  latestWrite = clock.now;
  for (uint64_t offset : offsets) {
    uint64_t at = offset + shift;
    uint32_t bits = *dwords++;
    if (isInitialised<4>(at)) {
      uint32_t old = 0;
      std::memcpy(&old, values + at, 4);
      constexpr DwordStamps byteMasks = {0xff, 0xff00, 0xff0000, 0xff000000};
      setDword(changers, at,
               (DwordStamps(old ^ bits) & byteMasks) != 0
                   ? DwordStamps(clock.now)
                   : dwordAt(changers, at));
    } else {
      for (unsigned i = 0; i < 4; ++i)
        if (isChangedBy(at + i, bits >> 8 * i, bits >> 8 * i))
          changers[at + i] = clock.now;
    }
    setDword(writers, at, clock.now);
    write<4>(at, {bits, bits});
  }
  return true;
}

Region::Contents Region::contents() const {
  if (isSparse)
    return {.written = writtenBytes()};
  return {{values, values + length},
          {twinValues, twinValues + length},
          {origins, origins + length},
          initialisedPrefix};
}

void Region::restore(const Contents &contents) {
  for (uint64_t at : std::exchange(written, {}))
    origins[at] = Origin::NeverWritten;
  for (auto [at, byte] : contents.written)
    write<1>(at, byte);
  std::ranges::copy(contents.values, values);
  std::ranges::copy(contents.twinValues, twinValues);
  std::ranges::copy(contents.origins, origins);
  initialisedPrefix = contents.initialisedPrefix;
}

bool Region::agreesWith(const Contents &contents) const {
  auto valueOf = [](const auto &entry) {
    auto [at, byte] = entry;
    return std::pair(at, byte.origin == Origin::Initialised ? byte.bits
                                                            : UINT32_MAX);
  };
  if (isSparse)
    return std::ranges::equal(writtenBytes(), contents.written, {}, valueOf,
                              valueOf);
  for (uint64_t at = 0; at < length; ++at) {
    bool isSet = originAt(at) == Origin::Initialised;
    bool wasSet = at < contents.initialisedPrefix ||
                  contents.origins[at] == Origin::Initialised;
    if (isSet != wasSet || (isSet && values[at] != contents.values[at]))
      return false;
  }
  return true;
}

Word Region::readMixed(uint64_t offset, unsigned bytes) const {
  Word word;
  for (unsigned i = 0; i < bytes; ++i) {
    Origin origin = originAt(offset + i);
    uint32_t value = uninitialisedByte, twinValue = twinUninitialisedByte;
    if (origin != Origin::NeverWritten) {
      value = values[offset + i];
      twinValue =
          origin == Origin::Initialised ? value : twinValues[offset + i];
    } else if (std::optional<uint8_t> given = patternAt(offset + i)) {
      value = twinValue = *given;
      origin = Origin::Initialised;
    }
    if (word.origin == Origin::Initialised)
      word.origin = origin;
    word.bits |= value << 8 * i;
    word.twinBits |= twinValue << 8 * i;
  }
  return word;
}

void Region::markMixed(uint64_t offset, unsigned bytes, Word word) {
  if (isOnHost)
    return;
  std::memcpy(twinValues + offset, &word.twinBits, bytes);
  for (uint64_t at = offset; at < offset + bytes; ++at)
    origins[at] =
        values[at] == twinValues[at] ? Origin::Initialised : word.origin;
  initialisedPrefix = std::min(initialisedPrefix, offset);
}

} // namespace shapefuzz::emulator
