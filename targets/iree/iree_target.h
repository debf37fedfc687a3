#pragma once

#include "targets/target_options.h"

namespace shapefuzz {

/// A release or build of IREE.
llvm::Expected<std::unique_ptr<Target>>
createIreeTarget(const TargetOptions &options, mlir::MLIRContext &context);

} // namespace shapefuzz
