#pragma once

#include "targets/target_options.h"

namespace shapefuzz {

/// Our own pipelines, down to a code object that a device runs.
llvm::Expected<std::unique_ptr<Target>>
createGpuTarget(const TargetOptions &options, mlir::MLIRContext &context);

} // namespace shapefuzz
