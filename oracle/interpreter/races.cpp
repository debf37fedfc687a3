#include "oracle/interpreter/races.h"

namespace shapefuzz::interpreter {

void Strand::leaveLoop(uint32_t now) {
  loops.pop_back();
  time = now;
}

void Strand::becomeThread(uint32_t number, uint32_t subgroupSize,
                          uint32_t now) {
  thread = number;
  lanes = subgroupSize;
  passBarrier(now);
}

void Strand::passBarrier(uint32_t now, bool isLocal) {
  barrierTime = localBarrierTime = time = now;
  wasOvertaken = false;
  if (!isLocal)
    globalBarrierTime = now;
}

void Strand::resume(uint32_t now) {
  time = now;
  wasOvertaken = true;
}

void Strand::remember(Stamp &stamp) const {
  // Whatever is later unordered with this access is also unordered with an
  // earlier iteration's, so the earlier one stands for both. That fails for
  // threads, as each may run again.
  if (isOtherThread(stamp))
    stamp.thread = isOwnSubgroup(stamp) ? Stamp::kSeveralLanes + thread / lanes
                                        : Stamp::kSeveralThreads;
  else if (!isUnordered(stamp))
    stamp = {time, thread};
}

Strand::Conflict Strand::conflictWith(Stamp stamp, bool isWrite) const {
  if (isOtherThread(stamp))
    return {isWrite, stamp.thread};
  return {isWrite};
}

std::optional<Strand::Conflict>
Strand::recordRead(AccessHistory &history) const {
  // It is safe to read a value that one has written too. After a wait, that
  // write may be hidden under another thread's.
  bool mayHaveWritten = wasOvertaken && history.lastWrite != history.change;
  if (isUnordered(history.change) && isUnordered(history.lastWrite) &&
      !mayHaveWritten)
    return conflictWith(history.change, /*isWrite=*/true);
  remember(history.read);
  return std::nullopt;
}

std::optional<Strand::Conflict> Strand::recordWrite(AccessHistory &history,
                                                    bool changesValue) const {
  if (changesValue) {
    if (isUnordered(history.write))
      return conflictWith(history.write, /*isWrite=*/true);
    if (isUnordered(history.read))
      return conflictWith(history.read, /*isWrite=*/false);
    history.change = {time, thread};
  }
  history.lastWrite = {time, thread};
  remember(history.write);
  return std::nullopt;
}

} // namespace shapefuzz::interpreter
