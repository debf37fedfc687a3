#pragma once

#include "targets/iree/parameters.h"
#include "targets/iree/release.h"
#include "targets/iree/tuning/tuning_spec.h"

namespace shapefuzz::iree {

/// What each compile of one case needs again, and only the first one finds.
struct CaseMemory {
  std::vector<std::string> archives;
  std::string program;
  std::shared_ptr<const Parameters> parameters = std::make_shared<Parameters>();
  std::optional<Configuration> tuned;
  std::optional<TuningSpec> spec;

  /// Forgets all about another program.
  llvm::Error turnTo(Release &release, mlir::MLIRContext &context,
                     llvm::StringRef text);
};

/// A job that has a configuration, on its way through IREE's own pipeline.
class WholeCompile {
public:
  WholeCompile(Release &release, mlir::MLIRContext &context, CaseMemory &memory,
               const CompileJob &job);

  /// A user's text as the interpreter takes it. IREE's input conversion is
  /// taken on trust where the text has other ops.
  static llvm::Expected<Program> read(Release &release,
                                      mlir::MLIRContext &context,
                                      const Parameters &parameters,
                                      llvm::StringRef text);

  /// Target::compile. Its code lacks `call`, and is for `module`.
  Trace ends();
  /// Target::expand: each change to the module, to the end of dispatch
  /// creation.
  Trace passes();
  /// Target::dissect.
  Dissection dissect(const Inputs &inputs);
  /// Target::findLargeCalls.
  llvm::Expected<std::vector<LargeCall>> findLargeCalls();

  std::string module;
  std::shared_ptr<const Parameters> parameters;

private:
  enum class Dumps { OnStandardError, ThroughFolder };

  InvocationResult invoke(Stop stop, llvm::ArrayRef<std::string> moreFlags,
                          Dumps dumps = Dumps::OnStandardError);
  void wrapBareKernels(llvm::StringRef generic);
  void tune(CaseMemory &memory);
  Stop lastStop() const;
  Ir irOf(std::string generic) const;
  InvocationResult invokeWithBanners();
  void findAuthor(CompileFailure &failure);
  Trace upTo(unsigned dispatch);

  Release &release;
  mlir::MLIRContext &context;
  CompileJob job;
  /// The text is a dump of executables, or of their functions.
  bool hasOnlyKernels;
  /// What IREE is given.
  std::string text;
  std::optional<TuningSpec> spec;
  /// Why the release's syntax has no form for the program.
  std::optional<VerdictError> unwritable;
};

} // namespace shapefuzz::iree
