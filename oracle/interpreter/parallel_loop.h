#pragma once

#include "oracle/interpreter/execution.h"

namespace shapefuzz::interpreter {

/// Which of `count` parallel things runs at that turn.
inline int64_t inTurn(const Machine &machine, int64_t turn, int64_t count) {
  return machine.isMirrored ? count - 1 - turn : turn;
}

inline Shape inTurn(const Machine &machine, Shape turn, Indices counts) {
  for (auto [index, count] : llvm::zip(turn, counts))
    index = inTurn(machine, index, count);
  return turn;
}

/// While it lives, accesses in different iterations can race.
class ParallelLoop {
public:
  explicit ParallelLoop(const Execution &at)
      : strand(*at.frame.strand), clock(at.machine.clock) {
    strand.enterLoop(++clock);
  }
  ParallelLoop(const ParallelLoop &) = delete;
  ParallelLoop &operator=(const ParallelLoop &) = delete;
  ~ParallelLoop() { strand.leaveLoop(++clock); }

  void startIteration() { strand.startIteration(++clock); }

private:
  Strand &strand;
  uint32_t &clock;
};

} // namespace shapefuzz::interpreter
