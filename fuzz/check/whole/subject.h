#pragma once

#include "core/whole_compiler.h"
#include "fuzz/check/reference.h"

namespace shapefuzz {

/// A case on its way through a whole compiler, and the oracle for each form
/// that it takes.
struct Subject {
  WholeCompiler &compiler;
  mlir::MLIRContext &context;
  CompileJob job;
  /// The case's function as the interpreter has it. It and `reference` are null
  /// for a program that can only be compiled.
  mlir::func::FuncOp original;
  const Reference *reference = nullptr;

  /// Interprets a text in generic form.
  Judgement judgeDump(llvm::StringRef dump) const;
  Judgement judgeModule(llvm::StringRef module, Backend backend) const;
  /// Compiles another way, and judges that. A failed compile is `unsupported`.
  Judgement judgeUnder(const Configuration &configuration) const;
};

/// Whether a judgement shows a result to be right or wrong, if it shows either.
std::optional<bool> isRight(const Judgement &judgement);

} // namespace shapefuzz
