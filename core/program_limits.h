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

struct ParseBudget {
  std::chrono::milliseconds processorTime =
      std::chrono::seconds(kMaxParseSeconds);
  size_t bytes = kMaxParseBytes;
};

/// For text or bytecode: checkProgramLimits, and then a trial of the parser in
/// a child process, so this process must have only one thread. Fails past a
/// limit, or if MLIR dies of the file, but not if MLIR only refuses it.
llvm::Error vetProgram(llvm::StringRef contents, llvm::StringRef name,
                       ParseBudget budget = {});

} // namespace shapefuzz
