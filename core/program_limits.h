#pragma once

#include "core/limits.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <chrono>

// For programs that come from a user's file. What a compiler makes of one is
// not held to these limits, and is only ever parsed in a worker.

namespace shapefuzz {

/// Holds MLIR text to core/limits.h in one pass, since MLIR's parser, verifier
/// and printer recurse without a bound. An error names the line and the limit.
/// It passes bytecode, and text that is merely malformed.
llvm::Error checkProgramLimits(llvm::StringRef text, llvm::StringRef name);

} // namespace shapefuzz
