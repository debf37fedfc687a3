#pragma once

#include "core/program_limits.h"

#include <chrono>

namespace shapefuzz {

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
