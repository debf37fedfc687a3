#pragma once

#include "device/emulator/addressing.h"
#include "device/emulator/wave.h"

namespace shapefuzz::emulator {

/// One memory instruction's accesses, with every check that they get. A check
/// that fails stops the wave, after which the methods do nothing.
///
/// Addresses are computed on construction, so results may overwrite them.
class MemoryAccess {
public:
  MemoryAccess(Wave &wave, const Instruction &instruction, Segment segment,
               const MemoryOperands &operands, int32_t offset);

  /// How the bytes of a narrow load fill a register.
  struct Placement {
    bool signExtend = false;
    Field field;
  };

  /// `bytes` is 1, 2 or a multiple of 4.
  void load(const Operand &result, unsigned bytes, Placement placement);
  /// A narrow store takes its bytes from `field`.
  void store(const Operand &data, unsigned bytes, Field field);

  /// The new value from the old one and up to two operands.
  using Update = uint64_t (*)(uint64_t old, uint64_t data, uint64_t comparand);
  /// Updates 4 or 8 bytes, lane after lane. `result` may be null.
  void update(const Operand *result, const Operand &data,
              const Operand &comparand, unsigned bytes, Update function);

private:
  enum class Kind { Load, Store, Atomic };
  struct Location {
    Region *region = nullptr;
    uint64_t offset = 0;
    /// Whether other waves can reach it.
    bool isShared = false;
  };

  /// Lanes from 0 up that all stay within one region that waves share.
  struct Batch {
    Region *region;
    std::span<const uint64_t> addresses;
    /// What turns an address into an offset.
    uint64_t shift;
  };

  void begin(unsigned bytes);
  /// Nothing unless the fast path for dwords may be tried.
  std::optional<Batch> findBatch(Kind kind) const;
  template <unsigned Size>
  void loadPart(const Operand &result, unsigned part, Placement placement);
  template <unsigned Size>
  void storePart(const Operand &data, unsigned part, Field field);

  bool isInRange(unsigned lane, unsigned end) const {
    return !addresses.hasRange || end <= addresses.inRange[lane];
  }
  /// Null after a fault.
  Location locate(Kind kind, unsigned lane, uint64_t address, unsigned bytes);
  bool isWidened(Kind kind, unsigned lane, uint64_t firstOffset,
                 uint64_t size) const;
  void reportFault(Kind kind, unsigned lane, uint64_t address, unsigned bytes);
  /// False if the race has stopped the wave, true if it is only suspected.
  bool survivesRace(Kind kind, unsigned lane, uint64_t address,
                    Conflict conflict);

  /// Between memory and registers: a mirrored wave is its own twin.
  Word orient(Word word) const;
  Word fromRegister(const Operand &operand, unsigned part, unsigned lane);
  /// Gives the wave a twin, and `result` its origin.
  void noteUninitialised(const Operand &result, unsigned part, Origin origin,
                         unsigned lane, uint64_t address);

  Wave &wave;
  const Instruction &instruction;
  Addresses addresses;
  unsigned totalBytes = 0;
  /// The allocation that the previous lane went to.
  uint64_t cachedBase = 0;
  Region *cachedRegion = nullptr;
};

} // namespace shapefuzz::emulator
