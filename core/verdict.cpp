#include "core/verdict.h"

#include "llvm/ADT/ArrayRef.h"

namespace shapefuzz {

char VerdictError::ID;

llvm::ArrayRef<Verdict> allVerdicts() {
  using enum Verdict;
  static constexpr Verdict kAll[] = {
      Pass,           WrongResult,    IndexMismatch, InvalidIr,
      Crash,          Hang,           MemoryFault,   Race,
      CompileFailure, UndefinedInput, Unsupported,   ToolError};
  return kAll;
}

llvm::StringRef toString(Verdict verdict) {
  switch (verdict) {
  case Verdict::Pass:
    return "pass";
  case Verdict::WrongResult:
    return "wrong-result";
  case Verdict::IndexMismatch:
    return "index-mismatch";
  case Verdict::InvalidIr:
    return "invalid-ir";
  case Verdict::Crash:
    return "crash";
  case Verdict::Hang:
    return "hang";
  case Verdict::MemoryFault:
    return "memory-fault";
  case Verdict::Race:
    return "race";
  case Verdict::CompileFailure:
    return "compile-failure";
  case Verdict::UndefinedInput:
    return "undefined-input";
  case Verdict::Unsupported:
    return "unsupported";
  case Verdict::ToolError:
    return "tool-error";
  }
  llvm_unreachable("not a verdict");
}

std::optional<Verdict> parseVerdict(llvm::StringRef text) {
  for (Verdict verdict : allVerdicts())
    if (text == toString(verdict))
      return verdict;
  return std::nullopt;
}

bool isFinding(Verdict verdict) {
  return verdict >= Verdict::WrongResult && verdict <= Verdict::CompileFailure;
}

llvm::Error makeError(Verdict verdict, const llvm::Twine &message) {
  return llvm::make_error<VerdictError>(verdict, message.str());
}

VerdictError takeVerdict(llvm::Error error) {
  VerdictError taken(Verdict::ToolError, "");
  llvm::handleAllErrors(
      std::move(error), [&](const VerdictError &known) { taken = known; },
      [&](const llvm::ErrorInfoBase &other) { taken.text = other.message(); });
  return taken;
}

} // namespace shapefuzz
