#pragma once

#include "core/verdict.h"

namespace shapefuzz {

/// The fault of a kernel that ROCm or a HIP client tells of, on any line of
/// what a process printed.
std::optional<VerdictError> findGpuFault(llvm::StringRef printed);

} // namespace shapefuzz
