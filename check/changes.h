#pragma once

#include "core/measurements.h"
#include "core/trace.h"

// What the passes of a trace did.

namespace shapefuzz {

/// Counts the steps that ran and that declined.
void countSteps(const Schedule &schedule, llvm::ArrayRef<StepEnd> ends,
                PassTable &passes);

/// The judgement that nothing was tested, if no step got to work.
std::optional<Judgement> findNothingRan(const Schedule &schedule,
                                        llvm::ArrayRef<StepEnd> ends);

/// Whether two forms of a program may differ in the function of that name, in a
/// symbol that it needs, or in a global.
bool changesFunction(const Ir &before, const Ir &after,
                     llvm::StringRef function);

/// That function as the oracles take it, or null.
mlir::func::FuncOp functionIn(const Ir &ir, llvm::StringRef function);

} // namespace shapefuzz
