#pragma once

// LLVM IR to a code object, without MLIR.

#include "core/chip.h"

#include "llvm/Support/Error.h"

#include <string>

namespace shapefuzz::trial {

/// Optimises at `level`, from 0 to 3, runs `morePasses`, compiles and links.
llvm::Expected<std::string> compileKernels(llvm::StringRef llvmIr, Chip chip,
                                           unsigned level,
                                           llvm::StringRef morePasses = "");

} // namespace shapefuzz::trial
