#pragma once

#include "fuzz/check/workbench.h"
#include "reports/judgement.h"

namespace shapefuzz {

/// Tells whether a form of the program is right (`pass`), wrong (a finding) or
/// beyond telling. The form verifies.
using Oracle = llvm::function_ref<Judgement(mlir::ModuleOp)>;

/// Runs `step` on `program` in a child process, so that a crash or a hang is a
/// verdict like any other, and asks `oracle`, if given, about the result. After
/// a crash inside a pattern, the judgement's blame names that pattern. A
/// finding has `after` if the step gave a program that can be printed.
Judgement tryStep(const Workbench &bench, const Step &step,
                  mlir::ModuleOp program, std::chrono::seconds limit,
                  Oracle oracle = nullptr);

} // namespace shapefuzz
