#pragma once

#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <limits>
#include <optional>

namespace shapefuzz::interpreter {

/// When an access happened, and in which GPU thread. Time advances with each
/// parallel iteration and each barrier, and 0 is never.
struct Stamp {
  /// In place of a thread. Those of one subgroup have its number added.
  static constexpr uint32_t kSeveralLanes = 1U << 31;
  static constexpr uint32_t kSeveralThreads =
      std::numeric_limits<uint32_t>::max();

  uint32_t time = 0;
  uint32_t thread = 0;

  bool operator==(const Stamp &) const = default;
};

/// The accesses to one element that a later one could race with.
struct AccessHistory {
  Stamp read;
  Stamp write;
  Stamp lastWrite;
  /// The last write of a different value.
  Stamp change;
};

/// Knows which earlier accesses the program does not order before the present
/// one, and so finds a race whichever side happens to run first. Writing the
/// value that is already there races only with writing another.
class Strand {
public:
  /// Whether accesses need recording at all.
  bool isParallel() const { return !loops.empty(); }

  /// Iterations of a parallel loop are not ordered. `now` must increase.
  void enterLoop(uint32_t now) { loops.push_back({now, now}); }
  void startIteration(uint32_t now) {
    loops.back().iterationStart = time = now;
  }
  void leaveLoop(uint32_t now);

  /// Makes this one of a workgroup's threads, which only barriers order.
  void becomeThread(uint32_t number, uint32_t subgroupSize, uint32_t now);
  /// A barrier that `isLocal` orders no accesses to global memory.
  void passBarrier(uint32_t now, bool isLocal = false);
  /// Says which kind of memory the next accesses are to.
  void turnTo(bool isGlobal) {
    barrierTime = isGlobal ? globalBarrierTime : localBarrierTime;
  }
  /// Other threads have run while this one waited for its subgroup.
  void resume(uint32_t now);
  /// All that the subgroup has done so far comes before what follows.
  void keepStep(uint32_t now) { stepTime = now; }

  /// Each returns the access that the new one races with, if there is one.
  struct Conflict {
    bool isWrite;
    /// Set when the other side is another thread of the same workgroup.
    std::optional<uint32_t> thread;
  };
  std::optional<Conflict> recordRead(AccessHistory &history) const;
  std::optional<Conflict> recordWrite(AccessHistory &history,
                                      bool changesValue) const;

private:
  struct Loop {
    uint32_t start;
    uint32_t iterationStart;
  };

  bool isOwnSubgroup(Stamp stamp) const {
    return stamp.thread / lanes == thread / lanes ||
           stamp.thread == Stamp::kSeveralLanes + thread / lanes;
  }
  bool isOtherThread(Stamp stamp) const {
    return stamp.time >= barrierTime && stamp.thread != thread &&
           (stamp.time >= stepTime || !isOwnSubgroup(stamp));
  }
  bool isUnordered(Stamp stamp) const {
    if (isOtherThread(stamp))
      return true;
    // Each loop starts within the present iteration of the one around it.
    for (Loop loop : loops)
      if (stamp.time < loop.iterationStart)
        return loop.start <= stamp.time;
    return false;
  }
  void remember(Stamp &stamp) const;
  Conflict conflictWith(Stamp stamp, bool isWrite) const;

  llvm::SmallVector<Loop, 4> loops;
  uint32_t time = 0;
  uint32_t thread = 0;
  uint32_t lanes = 1;
  uint32_t barrierTime = std::numeric_limits<uint32_t>::max();
  uint32_t localBarrierTime = barrierTime;
  uint32_t globalBarrierTime = barrierTime;
  uint32_t stepTime = 0;
  bool wasOvertaken = false;
};

} // namespace shapefuzz::interpreter
