#pragma once

#include "targets/iree/module_runner.h"
#include "targets/iree/release.h"

#include <map>

namespace shapefuzz::iree {

class IreeCompiler : public WholeCompiler {
public:
  IreeCompiler(Release release, DeviceChoice device)
      : release(std::move(release)), device(device) {}

  /// Looks for the back end's device when it is first asked for.
  llvm::Expected<ModuleRunner> runnerFor(Backend backend);
  /// Target::toGenericForm.
  llvm::Expected<std::string> toGenericForm(llvm::StringRef text,
                                            std::chrono::seconds limit) const;

  std::string deviceName(Backend backend) override;
  bool isEmulated(Backend backend) override;
  llvm::Expected<std::string> write(mlir::ModuleOp program) override;
  llvm::Expected<Program> read(llvm::StringRef generic,
                               mlir::MLIRContext &context) override;
  std::string toCustomForm(llvm::StringRef generic) override;
  llvm::Expected<std::string>
  toInterpretableForm(llvm::StringRef text,
                      mlir::MLIRContext &context) override;
  Build compile(const CompileJob &job) override;
  llvm::Expected<std::vector<ModuleResult>>
  run(llvm::StringRef module, Backend backend, mlir::func::FuncOp function,
      const Inputs &inputs, std::chrono::seconds limit) override;
  std::optional<RunningPass> findFailingPass(const CompileJob &job) override;
  std::string programBefore(const CompileJob &job,
                            const RunningPass &pass) override;
  std::vector<PassDump> traceToDispatches(const CompileJob &job,
                                          llvm::StringRef function) override;
  std::optional<PartialBuild> compileUpTo(const CompileJob &job,
                                          llvm::StringRef function,
                                          unsigned dispatch) override;
  std::vector<std::string> detours(const Configuration &configuration,
                                   llvm::ArrayRef<Dispatch> suspects) override;
  llvm::Expected<std::string> runPass(const Step &step, llvm::StringRef text,
                                      std::chrono::seconds limit) override;
  std::vector<std::string> passCommand(const Step &step) const override;
  std::vector<std::string> compileCommand(const CompileJob &job) override;
  std::vector<std::string> runCommand(Backend backend) override;

  Release release;

private:
  InvocationResult invoke(const CompileJob &job, Phase stop,
                          llvm::ArrayRef<std::string> moreFlags);

  DeviceChoice device;
  std::map<Backend, ModuleRunner> runners;
};

} // namespace shapefuzz::iree
