#pragma once

#include "check/checker.h"
#include "check/kernel_check.h"

namespace shapefuzz {

/// Runs the machine code of a job and of its variants.
class CodeCheck {
public:
  /// `reference` is what `original` gives.
  CodeCheck(const Workbench &bench, const CompileJob &job,
            mlir::func::FuncOp original, const Reference &reference)
      : bench(bench), job(job), original(original), reference(reference) {}

  /// `source` is the last form of the program that the interpreter can run. A
  /// finding has no blame, unless the compiler's runtime is at fault.
  Judgement run(const Trace &trace, const CheckOptions &options,
                mlir::ModuleOp source = nullptr);

  /// Runs code that was right again, on the one run of `run` that `insight` is
  /// about, with each kernel held to its bindings. A finding has its blame.
  std::optional<Judgement> findStrayAccess(const Trace &trace,
                                           const Reference &run,
                                           const Insight &insight) const;

  /// `finding` is what `run` gave, and the snapshots up to `right` were right.
  /// Adds the blame, or makes it `unsupported` if the code has an excuse.
  void blame(const Trace &trace, size_t right, const CheckOptions &options,
             Judgement &finding);

  /// Anyone can run code for the host, so a report shows a miscompile there if
  /// it can.
  void tryOnHost();

  /// The variant that showed the finding on the host, if one did.
  std::optional<Schedule> onHost;
  /// The passes that changed a kernel, once `blame` has looked.
  PassTable kernelPasses;
  /// If the code failed on a real GPU.
  std::optional<HardwareEvidence> hardware;

private:
  Judgement judge(const Trace &trace, mlir::ModuleOp source = nullptr) const;
  Judgement runOnHardware(const Trace &trace, const CheckOptions &options,
                          mlir::ModuleOp source);
  /// For code that no device runs.
  Judgement judgeUpToLlvm(const CheckOptions &options) const;
  /// A failed compile is `unsupported`.
  Judgement judge(const Variant &variant) const;
  /// Starts the blame from what the interpreter makes of the host code and the
  /// kernels.
  void startBlame(const Trace &trace, size_t right, const CheckOptions &options,
                  Judgement &finding);
  std::optional<Variant> variantOf(Variant::Kind kind) const;
  std::optional<Dispatch>
  findGuiltyDispatch(llvm::ArrayRef<Dispatch> dispatches,
                     const Judgement &finding) const;

  const Workbench &bench;
  const CompileJob &job;
  mlir::func::FuncOp original;
  const Reference &reference;
};

} // namespace shapefuzz
