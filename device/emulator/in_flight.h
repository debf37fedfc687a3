#pragma once

#include "device/emulator/memory_access.h"

#include <deque>

namespace shapefuzz::emulator {

/// The operations that one wave has issued and not yet waited for. Unless the
/// Order is late they take effect at once, and this only finds the hazards.
class InFlight {
public:
  /// A register that a load is still to write.
  struct Awaited {
    const Instruction *load = nullptr;
    uint64_t ticket = 0;
    LaneMask lanes = 0;
    uint32_t bits = 0;
    Counter counter = Counter::Load;
  };
  struct EarlyUse {
    bool isVector;
    unsigned index;
    Awaited awaited;
  };

  explicit InFlight(Wave &wave) : wave(wave) {}

  /// Forgets all, for another workgroup.
  void reset();

  /// Counts an instruction that has a counter, before it runs.
  void issue(const Instruction &instruction);
  /// The instruction just issued writes `result` when it completes.
  void expect(const Instruction &load, Counter counter, const Operand &result,
              Field field, LaneMask lanes);
  /// Completes an access of the instruction just issued, now or at its wait.
  void start(MemoryAccess &access);

  /// Returns when at most `allowed` operations of the kind are in flight.
  void wait(Counter counter, unsigned allowed);
  void completeAll();

  bool awaitsRegisters() const { return awaitsAny; }
  /// The awaited registers that an instruction reads or writes.
  void findEarlyUses(const Instruction &instruction,
                     llvm::SmallVectorImpl<EarlyUse> &uses) const;

  /// After a barrier, and before any wave goes on: makes the accesses that it
  /// did not order count as this wave's present ones.
  void carryOver();

  /// The wave is between the halves of a split barrier.
  bool hasSignalled = false;

private:
  struct Flight {
    MemoryAccess access;
    uint64_t ticket;
  };
  /// Tickets number the operations of one Counter, from 1.
  struct Queue {
    uint64_t issued = 0;
    uint64_t completed = 0;
    uint64_t latestLoad = 0;
    std::deque<Flight> flights;
  };

  Queue &queueOf(Counter counter) {
    return queues[llvm::to_underlying(counter)];
  }
  const Queue &queueOf(Counter counter) const {
    return queues[llvm::to_underlying(counter)];
  }
  void count(Counter counter);
  void completeAllBut(Queue &queue, unsigned latest);
  /// Takes the accesses up to that ticket out of the queue.
  void land(Queue &queue, uint64_t ticket);
  void keepOwnOrder(const MemoryAccess &access);

  Wave &wave;
  std::array<Queue, std::size(allCounters)> queues;
  /// Scalar registers, and vector registers.
  std::array<std::array<Awaited, Registers::fileSize>, 2> awaited;
  bool awaitsAny = false;
  unsigned loadsToShared = 0;
  /// What has landed since `hasSignalled`.
  std::vector<MemoryAccess> crossing;
};

} // namespace shapefuzz::emulator
