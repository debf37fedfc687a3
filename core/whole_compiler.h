#pragma once

#include "core/configuration.h"
#include "core/program.h"
#include "core/tensor.h"

#include <chrono>

namespace shapefuzz {

/// A compiler that has a pipeline of its own, and a runtime for its modules.
/// Texts are in the compiler's own syntax. The compiler runs in child
/// processes, so no call can kill the caller.
class WholeCompiler {
public:
  virtual ~WholeCompiler() = default;

  /// The name that reports give what runs the back end's modules.
  virtual std::string deviceName(Backend backend) = 0;

  /// A user's text that the linked MLIR cannot parse or interpret, as text that
  /// it can, with the same functions and arguments. Fails with `unsupported`,
  /// and with a plain error when the compiler cannot parse it either.
  virtual llvm::Expected<std::string>
  toInterpretableForm(llvm::StringRef text, mlir::MLIRContext &context) = 0;
};

} // namespace shapefuzz
