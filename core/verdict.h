#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace shapefuzz {

enum class Verdict {
  Pass,
  // Findings: the compiler is at fault.
  WrongResult,
  IndexMismatch,
  InvalidIr,
  Crash,
  Hang,
  MemoryFault,
  Race,
  CompileFailure,
  // No conclusion: the program is at fault, or we are.
  UndefinedInput,
  Unsupported,
  ToolError,
};

/// Every verdict, in the order above.
llvm::ArrayRef<Verdict> allVerdicts();
/// The spelling in reports, such as "wrong-result".
llvm::StringRef toString(Verdict verdict);
std::optional<Verdict> parseVerdict(llvm::StringRef text);
bool isFinding(Verdict verdict);

/// Whether it shows the compiler to be right or wrong.
inline bool isConclusion(Verdict verdict) {
  return verdict == Verdict::Pass || isFinding(verdict);
}

/// Whether it says that the compiled program means something else. Which of
/// these a fault gets is chance.
inline bool isMiscompile(Verdict verdict) {
  return verdict == Verdict::WrongResult || verdict == Verdict::IndexMismatch ||
         verdict == Verdict::MemoryFault || verdict == Verdict::Race;
}

enum class ProofVerdict { Proved, Refuted, Unknown };

/// "proved", "refuted" or "unknown".
inline llvm::StringRef toString(ProofVerdict verdict) {
  if (verdict == ProofVerdict::Unknown)
    return "unknown";
  return verdict == ProofVerdict::Proved ? "proved" : "refuted";
}

/// Why a program could not be compiled or run to its end. Any other error from
/// one of our functions means bad input from the user.
class VerdictError : public llvm::ErrorInfo<VerdictError> {
public:
  static char ID; // NOLINT(readability-identifier-naming): LLVM's name

  VerdictError(Verdict verdict, std::string text,
               std::vector<std::string> frames = {})
      : verdict(verdict), text(std::move(text)), frames(std::move(frames)) {}
  void log(llvm::raw_ostream &os) const override { os << text; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  Verdict verdict;
  std::string text;
  /// For a crash: the innermost functions, if they are known.
  std::vector<std::string> frames;
  /// Why a maintainer may hold that the program did nothing wrong.
  std::optional<std::string> dispute;
};

llvm::Error makeError(Verdict verdict, const llvm::Twine &message);

/// Consumes a failure. One that carries no verdict becomes a `tool-error`.
VerdictError takeVerdict(llvm::Error error);

} // namespace shapefuzz
