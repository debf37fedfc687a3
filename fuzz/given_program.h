#pragma once

#include "fuzz/workers/case_runner.h"

namespace shapefuzz {

/// Checks a user's function under each of the runner's pipelines, and under
/// some random schedules if it has those. `seed` decides them, and the inputs
/// when there are none. Reports the first finding, or else the first pass, or
/// else the first case.
llvm::Expected<Report> checkGivenProgram(CaseRunner &runner,
                                         mlir::func::FuncOp function,
                                         std::optional<Inputs> inputs,
                                         uint64_t seed);

} // namespace shapefuzz
