#include "targets/target_options.h"

#include "targets/gpu/gpu_target.h"
#include "targets/iree/iree_target.h"
#include "targets/opt/opt_target.h"
#include "targets/transforms/transforms_target.h"

namespace shapefuzz {

namespace {

template <typename Enum>
bool readChoice(llvm::StringRef text, std::initializer_list<Enum> choices,
                Enum &value) {
  const Enum *found = llvm::find_if(
      choices, [&](Enum choice) { return toString(choice) == text; });
  if (found != choices.end())
    value = *found;
  return found != choices.end();
}

bool readFlag(llvm::StringRef flag, TargetOptions &options) {
  auto [name, value] = flag.split('=');
  if (name == "--target")
    return readChoice(value, kTargetKinds, options.kind);
  if (name == "--device")
    return readChoice(value, kDeviceChoices, options.device);
  if (name == "--chip")
    return (options.backend = parseBackend(value)).has_value();
  if (name == "--tool")
    options.tool = value;
  else if (name == "--iree")
    options.iree = value;
  else if (name == "--iree-flag")
    options.ireeFlags.push_back(value.str());
  else if (std::optional<Fault> fault = parseFault(value);
           fault && name == "--plant")
    options.faults.push_back(*fault);
  else
    return false;
  return true;
}

} // namespace

llvm::StringRef toString(TargetKind kind) {
  switch (kind) {
  case TargetKind::Gpu:
    return "gpu";
  case TargetKind::Transforms:
    return "transforms";
  case TargetKind::Opt:
    return "opt";
  case TargetKind::Iree:
    return "iree";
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
  case TargetKind::Iree:
    return createIreeTarget(options, context);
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
      return CaseSpace{.level = pipeline.configurations ? space.level
                                                        : ProgramLevel::Tensors,
                       .pipelines = {pipeline},
                       .unknownNames = space.unknownNames};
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
  if (options.kind == TargetKind::Iree) {
    if (!options.iree.empty())
      flags.push_back("--iree=" + options.iree);
    if (options.backend)
      flags.push_back("--chip=" + toString(*options.backend).str());
    flags.push_back("--device=" + toString(options.device).str());
    for (const std::string &flag : options.ireeFlags)
      flags.push_back("--iree-flag=" + flag);
  }
  for (Fault fault : options.faults)
    flags.push_back("--plant=" + toString(fault).str());
  return flags;
}

llvm::Expected<TargetOptions> parseFlags(llvm::ArrayRef<std::string> flags) {
  TargetOptions options;
  for (llvm::StringRef flag : flags)
    if (!readFlag(flag, options))
      return llvm::createStringError("'" + flag +
                                     "' does not choose a compiler");
  if (options.kind != TargetKind::Iree) {
    std::optional<Chip> chip =
        chipOf(options.backend.value_or(Backend::Gfx942));
    if (!chip)
      return llvm::createStringError("--chip cpu needs --target iree");
    options.chip = *chip;
    options.backend.reset();
  }
  return options;
}

} // namespace shapefuzz
