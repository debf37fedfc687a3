#pragma once

#include "oracle/interpreter/execution.h"

namespace shapefuzz::interpreter {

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
