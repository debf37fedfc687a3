#pragma once

#include "targets/iree/release.h"

namespace shapefuzz::iree {

/// A job that has a configuration, on its way through IREE's own pipeline.
class WholeCompile {
public:
  WholeCompile(Release &release, mlir::MLIRContext &context,
               const CompileJob &job);

  /// A user's text as the interpreter takes it. IREE's input conversion is
  /// taken on trust where the text has other ops.
  static llvm::Expected<Program>
  read(Release &release, mlir::MLIRContext &context, llvm::StringRef text);

  /// Target::compile. Its code lacks `call`, and is for `module`.
  Trace ends();
  /// Target::expand: each change to the module, to the end of dispatch
  /// creation.
  Trace passes();
  /// Target::dissect.
  Dissection dissect(const Inputs &inputs);

  std::string module;

private:
  InvocationResult invoke(Stop stop, llvm::ArrayRef<std::string> moreFlags);
  void wrapBareKernels(llvm::StringRef generic);
  Stop lastStop() const;
  Ir irOf(std::string generic) const;
  void findAuthor(CompileFailure &failure);
  Trace upTo(unsigned dispatch);

  Release &release;
  mlir::MLIRContext &context;
  CompileJob job;
  /// The text is a dump of executables, or of their functions.
  bool hasOnlyKernels;
  /// What IREE is given.
  std::string text;
  /// Why the release's syntax has no form for the program.
  std::optional<VerdictError> unwritable;
};

} // namespace shapefuzz::iree
