#include "targets/gpu/gpu_target.h"

#include "passes/pipelines.h"
#include "targets/linked_compiler.h"

namespace shapefuzz {
namespace {

class GpuTarget : public LinkedCompiler {
public:
  GpuTarget(const TargetOptions &options, mlir::MLIRContext &context,
            std::unique_ptr<KernelLauncher> device)
      : LinkedCompiler(options, context), device(std::move(device)) {}

  CaseSpace accepts() const override {
    return {ProgramLevel::Tensors, gpuPipelines(chip)};
  }
  KernelLauncher *launcher() override { return device.get(); }

private:
  std::unique_ptr<KernelLauncher> device;
};

} // namespace

llvm::Expected<std::unique_ptr<Target>>
createGpuTarget(const TargetOptions &options, mlir::MLIRContext &context) {
  auto device = openDevice(options.device, options.chip);
  if (!device)
    return device.takeError();
  return std::make_unique<GpuTarget>(options, context, std::move(*device));
}

} // namespace shapefuzz
