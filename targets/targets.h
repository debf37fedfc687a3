#pragma once

#include "core/target_options.h"
#include "passes/registration.h"

namespace shapefuzz {

/// Our own pipelines, down to a code object that a device runs.
extern const TargetKind kGpuTarget;
/// Passes of the linked MLIR, stock and our own, short of code generation.
extern const TargetKind kTransformsTarget;
/// A program that takes mlir-opt's flags, of any MLIR version.
extern const TargetKind kOptTarget;
/// A release or build of IREE.
extern const TargetKind kIreeTarget;

/// Fills targetKinds, and registers the passes so that no worker has to.
inline void registerTargets() {
  targetKinds() = {&kGpuTarget, &kTransformsTarget, &kOptTarget, &kIreeTarget};
  registerPasses();
}

} // namespace shapefuzz
