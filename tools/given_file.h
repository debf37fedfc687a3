#pragma once

#include "fuzz/workers/case_runner.h"
#include "tools/commands.h"

namespace shapefuzz {

/// Neither the linked MLIR nor the compiler under test parses a file.
class UnreadableError
    : public llvm::ErrorInfo<UnreadableError, llvm::StringError> {
public:
  static char ID; // NOLINT(readability-identifier-naming): LLVM's name

  explicit UnreadableError(const llvm::Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}
};

/// Checks `text`, the contents of the user's file, with the function, inputs
/// and seed of the command line. It may be in dialects that only the runner's
/// compiler has, or be an input of `shapefuzz-fuzzer`.
llvm::Expected<Report>
checkText(llvm::StringRef text, const Arguments &arguments, CaseRunner &runner);

/// Whether the compiler took, without a failure, a program that the interpreter
/// cannot run. That is all that any compiler can do with it, so a bisection
/// counts it as passing.
bool compiledUnjudged(const Report &report, CaseRunner &runner);

} // namespace shapefuzz
