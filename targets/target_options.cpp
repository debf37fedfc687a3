#include "targets/target_options.h"

#include "targets/gpu/gpu_target.h"
#include "targets/opt/opt_target.h"
#include "targets/transforms/transforms_target.h"

namespace shapefuzz {

llvm::StringRef toString(TargetKind kind) {
  switch (kind) {
  case TargetKind::Gpu:
    return "gpu";
  case TargetKind::Transforms:
    return "transforms";
  case TargetKind::Opt:
    return "opt";
  }
  llvm_unreachable("not a target");
}

llvm::StringRef toString(DeviceChoice choice) {
  switch (choice) {
  case DeviceChoice::Auto:
    return "auto";
  case DeviceChoice::Hip:
    return "hip";
  case DeviceChoice::Emulator:
    return "emulator";
  }
  llvm_unreachable("not a device");
}

llvm::Expected<std::unique_ptr<Target>>
createTarget(const TargetOptions &options, mlir::MLIRContext &context) {
  switch (options.kind) {
  case TargetKind::Gpu:
    return createGpuTarget(options, context);
  case TargetKind::Transforms:
    return createTransformsTarget(options, context);
  case TargetKind::Opt:
    return createOptTarget(options.tool);
  }
  llvm_unreachable("not a target");
}

llvm::Expected<CaseSpace> chooseCaseSpace(Target &target,
                                          const TargetOptions &options) {
  CaseSpace space = target.accepts();
  if (options.passes) {
    PipelineSpace fixed;
    for (const Step &step : options.passes->steps) {
      if (llvm::Error error = target.validate(step))
        return error;
      fixed.steps.push_back({step});
    }
    return CaseSpace{space.level, {fixed}};
  }
  if (options.pipeline.empty())
    return space;

  std::vector<std::string> names;
  for (const PipelineSpace &pipeline : space.pipelines) {
    if (pipeline.name == options.pipeline)
      return CaseSpace{ProgramLevel::Tensors, {pipeline}};
    names.push_back(pipeline.name);
  }
  return llvm::createStringError(
      "unknown pipeline '" + options.pipeline + "'; this target has " +
      (names.empty() ? "none" : llvm::join(names, ", ")));
}

std::vector<std::string> flagsFor(const TargetOptions &options) {
  std::vector<std::string> flags = {"--target=" + toString(options.kind).str()};
  if (options.kind == TargetKind::Gpu) {
    flags.push_back("--chip=" + toString(options.chip).str());
    flags.push_back("--device=" + toString(options.device).str());
  }
  if (options.kind == TargetKind::Opt)
    flags.push_back("--tool=" + options.tool);
  for (Fault fault : options.faults)
    flags.push_back("--plant=" + toString(fault).str());
  return flags;
}

} // namespace shapefuzz
