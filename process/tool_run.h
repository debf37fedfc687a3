#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <string>

namespace shapefuzz {

/// A run of another program that came to its own end.
struct ToolRun {
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs `command`, with no shell, on `input` as standard input. Fails with
/// `crash` on a signal, `hang` past `limit`, and with a plain error when the
/// program cannot be started.
llvm::Expected<ToolRun> runTool(llvm::ArrayRef<llvm::StringRef> command,
                                llvm::StringRef input,
                                std::chrono::seconds limit);

/// runTool for a compiler, which ends with status 0 or 1 unless it crashed. It
/// also fails with `crash` where a wrapper or a launcher outlives the compiler,
/// and on a fatal error or a sanitizer's report, whatever the status.
llvm::Expected<ToolRun> runCompiler(llvm::ArrayRef<llvm::StringRef> command,
                                    llvm::StringRef input,
                                    std::chrono::seconds limit);

} // namespace shapefuzz
