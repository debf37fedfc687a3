#pragma once

#include "targets/target_options.h"

namespace shapefuzz {

/// Passes of the linked MLIR, stock and our own, short of code generation.
std::unique_ptr<Target> createTransformsTarget(const TargetOptions &options,
                                               mlir::MLIRContext &context);

} // namespace shapefuzz
