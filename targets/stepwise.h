#pragma once

#include "core/target.h"

// For a compiler that runs one pass at a time.

namespace shapefuzz {

/// Runs the step at that position on `before`. It gives nothing if the IR is
/// the same, and fails with `compile-failure` if the pass refused.
using StepRunner = llvm::function_ref<llvm::Expected<std::optional<Ir>>(
    size_t position, const Ir &before)>;

/// Runs the job's steps for as long as it can. With Grain::Passes a transform
/// may decline, and is then undone.
Trace runSteps(const CompileJob &job, Grain grain, StepRunner run);

/// Fails if a constant's data is missing, as `--mlir-elide-*` leaves it.
llvm::Error checkDataIsThere(llvm::StringRef text);

/// The name that reports give a pattern, from what MLIR calls it.
std::string patternName(llvm::StringRef debugName, llvm::StringRef rootOp);

} // namespace shapefuzz
