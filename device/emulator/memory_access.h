#pragma once

#include "device/emulator/addressing.h"
#include "device/emulator/launch.h"

namespace shapefuzz::emulator {

/// One memory instruction's accesses, with every check that they get. A check
/// that fails stops the wave, after which the methods do nothing.
///
/// Addresses are computed on construction, so results may overwrite them.
class MemoryAccess {
public:
  MemoryAccess(Wave &wave, const Instruction &instruction, Segment segment,
               const MemoryOperands &operands, int32_t offset);

  /// How the bytes of a load fill registers.
  struct Placement {
    bool signExtend = false;
    Field field;
    /// Unless they are zero, each group of so many lanes loads the rows of a
    /// matrix with elements of this width, and gets its columns.
    uint8_t transposedLanes = 0;
    uint8_t transposedWidth = 0;
  };

  /// `bytes` is 1, 2 or a multiple of 4.
  void load(const Operand &result, unsigned bytes, Placement how);
  /// A narrow store takes its bytes from `field`.
  void store(const Operand &data, unsigned bytes, Field field);

  /// The new value from the old one and up to two operands.
  using Update = uint64_t (*)(uint64_t old, uint64_t data, uint64_t comparand);
  /// Updates 4 or 8 bytes, lane after lane. `result` may be null.
  void update(const Operand *result, const Operand &data,
              const Operand &comparand, unsigned bytes, Update function);

  // For InFlight, of an access that one of the above has started.

  /// Moves the data of a load or store.
  void complete();
  /// Lets a store complete after its registers have changed.
  void holdData();
  /// See Region::carryOver.
  void carryOver();
  Counter counter() const;
  /// From its lowest address to its highest.
  Interval extent() const;
  bool writes() const { return kind != Kind::Load; }
  bool isToShared() const;
  /// It is the second half of a load into LDS.
  bool loadsToShared() const { return instruction.toShared && writes(); }
  /// Whether it matters to another access that this one completes late.
  bool mayBeOvertaken() const;

  const Instruction &instruction;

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

  void begin(Kind what, unsigned bytes);
  uint64_t firstAddress() const {
    return addresses.lanes ? addresses.start[std::countr_zero(addresses.lanes)]
                           : 0;
  }
  /// Nothing unless the fast path for dwords may be tried.
  std::optional<Batch> findBatch() const;
  void loadAll();
  void storeAll();
  template <unsigned Size>
  void loadPart(unsigned part);
  template <unsigned Size>
  void storePart(unsigned part);
  /// Makes garbage of the bytes that lie outside the kernel's bindings.
  bool strays(uint64_t address, unsigned bytes, Word &word) const;
  /// The lanes whose bytes another lane of the store has replaced.
  LaneMask findOverwritten();

  bool isInRange(unsigned lane, unsigned end) const {
    return !addresses.hasRange || end <= addresses.inRange[lane];
  }
  /// Null after a fault.
  Location locate(unsigned lane, uint64_t address, unsigned bytes);
  bool isWidened(unsigned lane, uint64_t firstOffset, uint64_t size) const;
  void reportFault(unsigned lane, uint64_t address, unsigned bytes);
  /// False if the race has stopped the wave, true if it is only suspected.
  bool survivesRace(unsigned lane, uint64_t address, Conflict conflict);

  /// Between memory and registers: see Order::swapsGarbage.
  Word orient(Word word) const;
  Word fromRegister(const Operand &from, unsigned part, unsigned lane);
  /// Gives the wave a twin, and `result` its origin.
  void noteUninitialised(const Operand &result, unsigned part, Origin origin,
                         unsigned lane, uint64_t address, bool isStray = false);

  Wave &wave;
  Addresses addresses;
  Kind kind = Kind::Load;
  unsigned totalBytes = 0;
  /// The result of a load, or the data of a store.
  Operand operand;
  Placement placement;
  /// After `holdData`: each dword, for the wave and then for its twin.
  std::vector<Lanes> held;
  /// The allocation that the previous lane went to.
  uint64_t cachedBase = 0;
  Region *cachedRegion = nullptr;
};

} // namespace shapefuzz::emulator
