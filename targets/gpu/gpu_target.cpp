#include "device/hip_device.h"
#include "passes/pipelines.h"
#include "targets/linked/linked_target.h"
#include "targets/stepwise.h"
#include "targets/targets.h"

namespace shapefuzz {
namespace {

class GpuTarget : public LinkedTarget {
public:
  GpuTarget(const TargetOptions &options, mlir::MLIRContext &context,
            std::unique_ptr<KernelLauncher> device)
      : LinkedTarget(options, context, Grain::Pipeline),
        device(std::move(device)) {}

  TargetDescription describe() override {
    return {kCompiler,
            {ProgramLevel::Tensors, gpuPipelines(chip)},
            {{{chip}, {device->name(), device->isEmulator()}}}};
  }

  llvm::Expected<Ir> import(const Case &tested) override {
    if (llvm::Error error = checkDataIsThere(tested.program))
      return error;
    return LinkedTarget::import(tested);
  }

  Trace compile(const CompileJob &job) override {
    Trace trace = LinkedTarget::compile(job);
    if (!trace.failure)
      trace.code = {
          .launcher = device.get(),
          .hasKernels =
              !trace.last().native().getOps<mlir::gpu::BinaryOp>().empty(),
          .runsOn = device->isEmulator() ? RunsOn::Emulator : RunsOn::Hardware,
          .device = device->name()};
    return trace;
  }

private:
  std::unique_ptr<KernelLauncher> device;
};

llvm::Expected<std::unique_ptr<Target>> create(const TargetOptions &options,
                                               mlir::MLIRContext &context) {
  auto device = openDevice(options.device, options.chip(), options.slot);
  if (!device)
    return device.takeError();
  return std::make_unique<GpuTarget>(options, context, std::move(*device));
}

} // namespace

const TargetKind kGpuTarget{.name = "gpu",
                            .create = create,
                            .runsKernels = true,
                            .passOfFault = LinkedTarget::passOfFault};

} // namespace shapefuzz
