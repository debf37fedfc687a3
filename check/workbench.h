#pragma once

#include "core/target.h"
#include "oracle/prover/prover.h"

namespace shapefuzz {

/// What a worker checks cases with.
struct Workbench {
  mlir::MLIRContext &context;
  Target &target;
  Prover &prover;
  std::chrono::seconds passLimit;
  /// The KernelCall::identity of each kernel that was proved.
  mutable std::set<uint64_t> provedKernels;

  /// The job of running one step alone.
  CompileJob jobFor(const Step &step, const Ir &before) const {
    return {.input = before,
            .schedule = {.steps = {step}},
            .limit = passLimit,
            .watch = Watch::Trial};
  }
};

} // namespace shapefuzz
