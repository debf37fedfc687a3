#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace shapefuzz::emulator {

/// Where a byte's value came from. Values from `FirstRead` on name the read of
/// uninitialised memory that it was computed from.
enum class Origin : uint16_t { NeverWritten, Initialised, FirstRead };

/// What memory that was never written holds for a wave, and for its twin. In
/// every format the first is a large number and the second is NaN or -1.
inline constexpr uint8_t uninitialisedByte = 0x54;
inline constexpr uint8_t twinUninitialisedByte = 0xff;

/// At most a dword of memory, as a wave and as its twin see it.
struct Word {
  uint32_t bits = 0;
  uint32_t twinBits = 0;
  /// Matters only where the two differ.
  Origin origin = Origin::Initialised;
};

/// Numbers one wave's run from one barrier to the next. Workgroups and their
/// phases come one after the other, so that a stamp says which runs hardware
/// could overlap.
using Stamp = uint32_t;

struct Clock {
  Stamp now = 0;
  /// The first stamp of this launch, and of this workgroup.
  Stamp launch = 1;
  Stamp workgroup = 1;
  /// The stamps since the latest barrier. The first is no wave's, and stands
  /// for several.
  Stamp phase = 1;
  Stamp phaseEnd = 1;

  /// Of one stamp, or of each in a vector.
  template <typename Stamps>
  auto isConcurrent(Stamps other) const {
    return (other - launch < workgroup - launch) |
           ((other - phase < phaseEnd - phase) & (other != now));
  }
  /// What stands for a byte's readers once this wave is among them. Whatever
  /// races with this wave also races with an earlier workgroup.
  template <typename Stamps>
  Stamps withReader(Stamps readers) const {
    return isConcurrent(readers) ? (readers < phase ? readers : Stamps(phase))
                                 : Stamps(now);
  }
};

/// An earlier access that nothing orders with this one.
struct Conflict {
  Stamp stamp;
  bool isWrite;
};

/// A stretch of memory that knows which bytes are initialised and which waves
/// last touched them. The caller checks offsets against `size`; reads may go
/// `slack` bytes further. `Size` is 1, 2 or 4.
class Region {
public:
  static constexpr uint64_t slack = 64;

  /// Null when the host has no room. Untouched pages cost nothing.
  /// With `hostBytes`, those are the values, and they count as initialised
  /// whatever is stored there, since the host writes them unseen.
  static std::unique_ptr<Region> create(uint64_t size,
                                        uint8_t *hostBytes = nullptr);

  /// Bytes that hold `pattern` over and over until they are written.
  struct Stretch {
    uint64_t start = 0;
    uint64_t bytes = 0;
    std::string_view pattern;
  };
  /// A region of any size, which costs only the pages that are touched.
  static std::unique_ptr<Region> createSparse(uint64_t size,
                                              std::vector<Stretch> stretches);
  /// Of a sparse region: each byte that has been written, by its offset.
  std::map<uint64_t, Word> writtenBytes() const;

  uint64_t size() const { return length; }
  bool holds(uint64_t offset, uint64_t bytes) const {
    return offset <= length && bytes <= length - offset;
  }
  /// Makes every byte never written.
  void reset();
  void forgetAccesses();
  void upload(uint64_t offset, const void *data, uint64_t bytes);

  struct Contents {
    std::vector<uint8_t> values, twinValues;
    std::vector<Origin> origins;
    uint64_t initialisedPrefix = 0;
    /// All that a sparse region has.
    std::map<uint64_t, Word> written;
  };
  Contents contents() const;
  void restore(const Contents &contents);
  /// Whether the same bytes are initialised, and to the same values.
  bool agreesWith(const Contents &contents) const;

  template <unsigned Size>
  Word read(uint64_t offset) const {
    if (offset + Size > initialisedPrefix && !isInitialised<Size>(offset))
      return readMixed(offset, Size);
    uint32_t bits = 0;
    std::memcpy(&bits, values + offset, Size);
    return {bits, bits};
  }

  template <unsigned Size>
  void write(uint64_t offset, Word word) {
    if (isSparse) [[unlikely]]
      noteWritten(offset, Size);
    std::memcpy(values + offset, &word.bits, Size);
    if (word.bits != word.twinBits)
      return markMixed(offset, Size, word);
    for (unsigned i = 0; i < Size; ++i)
      origins[offset + i] = Origin::Initialised;
  }

  /// Writes the bytes of a dword that are before the end.
  void writeWithin(uint64_t offset, Word word);

  /// Records a read. It races with a write that changed the value.
  template <unsigned Size>
  std::optional<Conflict> noteRead(uint64_t offset, Clock clock) {
    for (uint64_t at = offset; at < offset + Size; ++at)
      readers[at] = clock.withReader(readers[at]);
    if (latestWrite >= clock.launch)
      for (unsigned i = 0; i < Size; ++i)
        if (clock.isConcurrent(changers[offset + i]))
          return Conflict{changers[offset + i], /*isWrite=*/true};
    return std::nullopt;
  }

  /// Records a write, before it happens. It races with a read or a write if it
  /// changes the value, and the write is the one returned.
  template <unsigned Size>
  std::optional<Conflict> noteWrite(uint64_t offset, Word word, Clock clock) {
    latestWrite = clock.now;
    std::optional<Conflict> read;
    for (uint64_t at = offset; at < offset + Size; ++at) {
      bool changes = isChangedBy(at, word.bits, word.twinBits);
      word.bits >>= 8;
      word.twinBits >>= 8;
      bool shared = clock.isConcurrent(writers[at]);
      if (changes && shared)
        return Conflict{writers[at], /*isWrite=*/true};
      if (changes && clock.isConcurrent(readers[at]))
        read = Conflict{readers[at], /*isWrite=*/false};
      if (!shared)
        writers[at] = clock.now;
      // A wave that repeats another's write may read the value back.
      if (changes || clock.isConcurrent(changers[at]))
        changers[at] = clock.now;
    }
    return read;
  }

  /// Records again an access from before the latest barrier, which did not wait
  /// for it.
  void carryOver(uint64_t offset, uint64_t bytes, bool isWrite, Clock clock);

  // The fast path: a dword for each lane, at `shift` from its offset. Each does
  // what the calls for one lane at a time do, or returns false where one of
  // them might find something, having done nothing that they will not repeat.

  /// `noteRead` and `read`, of initialised dwords with no conflict.
  bool readDwords(std::span<const uint64_t> offsets, uint64_t shift,
                  Clock clock, uint32_t *dwords);
  /// `noteWrite` and `write`, of initialised dwords that no concurrent wave has
  /// touched.
  bool writeDwords(std::span<const uint64_t> offsets, uint64_t shift,
                   Clock clock, const uint32_t *dwords);

  /// Stores below this offset are faults.
  uint64_t readOnlyPrefix = 0;

private:
  Origin originAt(uint64_t offset) const {
    return offset < initialisedPrefix ? Origin::Initialised : origins[offset];
  }
  template <unsigned Size>
  bool isInitialised(uint64_t offset) const {
    constexpr Origin set[4] = {Origin::Initialised, Origin::Initialised,
                               Origin::Initialised, Origin::Initialised};
    return std::memcmp(origins + offset, set, Size * sizeof(Origin)) == 0;
  }
  bool isChangedBy(uint64_t offset, uint8_t value, uint8_t twinValue) const {
    if (originAt(offset) == Origin::Initialised)
      return values[offset] != value || value != twinValue;
    // Garbage in place of garbage changes nothing that anyone may rely on.
    return value == twinValue;
  }
  Word readMixed(uint64_t offset, unsigned bytes) const;
  void markMixed(uint64_t offset, unsigned bytes, Word word);

  void noteWritten(uint64_t offset, unsigned bytes);
  std::optional<uint8_t> patternAt(uint64_t offset) const;
  void layOut(uint64_t size);

  std::shared_ptr<void> storage;
  bool isSparse = false;
  std::vector<Stretch> stretches;
  std::vector<uint64_t> written;
  uint64_t length = 0;
  bool isOnHost = false;
  /// Every byte below it is initialised, which spares most reads a check.
  uint64_t initialisedPrefix = 0;
  Stamp latestWrite = 0;
  // One entry for each byte.
  Stamp *readers = nullptr;
  Stamp *writers = nullptr;
  Stamp *changers = nullptr;
  Origin *origins = nullptr;
  uint8_t *values = nullptr;
  uint8_t *twinValues = nullptr;
};

} // namespace shapefuzz::emulator
