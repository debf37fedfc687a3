#pragma once

#include "device/diagnosis.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace shapefuzz::emulator {

/// A Diagnosis as an llvm::Error.
class Failure : public llvm::ErrorInfo<Failure> {
public:
  static inline char ID; // NOLINT(readability-identifier-naming): LLVM's name

  explicit Failure(Diagnosis diagnosis) : diagnosis(std::move(diagnosis)) {}
  void log(llvm::raw_ostream &os) const override { os << diagnosis.message; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  Diagnosis diagnosis;
};

inline llvm::Error failure(DiagnosisKind kind, const llvm::Twine &message) {
  return llvm::make_error<Failure>(Diagnosis{kind, message.str()});
}

} // namespace shapefuzz::emulator
