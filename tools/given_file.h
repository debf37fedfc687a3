#pragma once

#include "check/case_runner.h"
#include "reports/finding.h"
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

/// What became of each function of a file that was judged.
struct CheckedFile {
  struct Entry {
    size_t line = 1;
    Report report;
  };

  /// The first finding that the baseline lacks, else the first without a
  /// conclusion, else the first finding, else the first.
  const Report &summary() const;
  ExitStatus status() const;
  /// Whether each entry passed, or is a program that the interpreter cannot run
  /// and that the compiler took without a failure. That is all that any
  /// compiler can do with it, so a bisection counts it as passing.
  bool passesBisection(CaseRunner &runner) const;

  std::string path;
  /// There is at least one.
  std::vector<Entry> entries;
  /// The shipped bug that the summary shows.
  std::optional<BugLink> known;
};

/// What `check` prints.
nlohmann::ordered_json toJson(const CheckedFile &file);
std::string formatText(const CheckedFile &file);

/// Checks `text`, the contents of the user's file, with the function, inputs
/// and seed of the command line. It may be in dialects that only the runner's
/// compiler has, or be an input of `shapefuzz-fuzzer`.
llvm::Expected<CheckedFile> checkText(llvm::StringRef text,
                                      const CheckArguments &arguments,
                                      CaseRunner &runner);

} // namespace shapefuzz
