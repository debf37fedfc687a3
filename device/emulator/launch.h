#pragma once

#include "device/emulator/journal.h"
#include "device/emulator/module.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

namespace shapefuzz::emulator {

/// Compilers read more than they need and drop the excess, so these are only
/// suspicions. The launch then runs again in each Order that could tell, and it
/// is a diagnosis if one of them leaves other values in memory.
enum class Doubt : uint8_t {
  /// Uninitialised data reached an address or a branch.
  Garbage,
  /// One wave read what another wrote, and nothing ordered the two.
  Waves,
  /// Lanes of one wave stored different values to one address.
  Lanes,
  /// A wave used what it had not waited for.
  Wait,
};

struct Suspicion {
  Doubt doubt;
  Diagnosis diagnosis;
};

/// How one run settles what hardware leaves open.
struct Order {
  /// Each wave reads its twin's garbage.
  bool swapsGarbage = false;
  /// Workgroups and waves go from the last to the first.
  bool isReversed = false;
  /// Of lanes that store to one address, the last does not win.
  bool lastLaneLoses = false;
  /// A memory operation completes only when it is waited for.
  bool isLate = false;
  /// Unless it is zero, waves of several workgroups take random turns at the
  /// contended addresses, from this seed.
  unsigned interleaving = 0;

  /// Only waves that run from barrier to barrier have a Clock.
  bool findsRaces() const { return !isLate && !interleaving; }
};

/// The addresses from `begin` to before `end`.
struct Interval {
  uint64_t begin = 0;
  uint64_t end = 0;

  bool holds(uint64_t address) const { return address - begin < end - begin; }
  bool overlaps(Interval other) const {
    return begin < other.end && other.begin < end;
  }
};

/// What the workgroups of a launch share, over all its runs.
struct Launch {
  /// Addresses that agree above these bits are contended together.
  static constexpr unsigned granuleBits = 4;

  bool has(Doubt doubt) const {
    return llvm::any_of(suspicions, [&](const Suspicion &suspicion) {
      return suspicion.doubt == doubt;
    });
  }

  /// The stretch around an address that the kernel may use. It is empty for an
  /// address that strays from the bindings in its allocation.
  Interval boundsAt(uint64_t address) const {
    Interval bounds{0, UINT64_MAX};
    for (Interval binding : bindings) {
      if (binding.holds(address))
        return binding;
      if (GlobalMemory::baseOf(binding.begin) == GlobalMemory::baseOf(address))
        bounds = {};
    }
    return bounds;
  }

  GlobalMemory &memory;
  Module &module;
  const Kernel &kernel;
  llvm::ArrayRef<Interval> bindings;
  /// The waves of a workgroup have one vector cache, which keeps a store ahead
  /// of whatever another wave issues after a barrier.
  bool sharesCache = false;

  Order order;
  Journal journal;
  /// Each instruction's first read of memory that was never written.
  std::map<const Instruction *, Origin> uninitialisedReads;
  /// The first for each Doubt.
  std::vector<Suspicion> suspicions;
  /// The granules in which waves were found to race.
  llvm::DenseSet<uint64_t> contended;
  /// Some access was in flight across a barrier.
  bool crossesBarriers = false;
};

} // namespace shapefuzz::emulator
