#pragma once

#include "core/target.h"
#include "fuzz/workers/watchdog.h"
#include "oracle/prover/prover.h"

namespace shapefuzz {

/// What a worker checks cases with.
struct Workbench {
  mlir::MLIRContext &context;
  Target &target;
  Prover &prover;
  Watchdog &watchdog;
};

} // namespace shapefuzz
