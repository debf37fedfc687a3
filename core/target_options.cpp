#include "core/target_options.h"

namespace shapefuzz {

namespace {

template <typename Enum>
bool readChoice(llvm::StringRef text, llvm::ArrayRef<Enum> choices,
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
    return readChoice<const TargetKind *>(value, targetKinds(), options.kind);
  if (name == "--device")
    return readChoice<DeviceChoice>(value, kDeviceChoices, options.device);
  if (name == "--chip")
    return (options.backend = parseBackend(value)).has_value();
  if (name == "--lowering")
    return (options.lowering = llvm::expectedToOptional(Lowering::parse(value)))
        .has_value();
  if (name == "--parameters")
    options.parameters.push_back(value.str());
  else if (name == "--tool")
    options.tool = value;
  else if (name == "--tool-flag")
    options.toolFlags.push_back(value.str());
  else if (name == "--iree")
    options.iree = value;
  else if (name == "--iree-flag")
    options.ireeFlags.push_back(value.str());
  else if (name == "--plant" && isPlantable(value))
    options.faults.push_back(value.str());
  else
    return false;
  return true;
}

} // namespace

llvm::StringRef toString(DeviceChoice choice) {
  return std::array{"auto", "hip", "emulator"}[static_cast<size_t>(choice)];
}

std::vector<const TargetKind *> &targetKinds() {
  static std::vector<const TargetKind *> kinds;
  return kinds;
}

bool isPlantable(llvm::StringRef fault) {
  return llvm::any_of(targetKinds(), [&](const TargetKind *kind) {
    return kind->passOfFault && !kind->passOfFault(fault).empty();
  });
}

const TargetKind *findTargetKind(bool TargetKind::*property) {
  return *std::ranges::find_if(targetKinds(), property);
}

llvm::Expected<CaseSpace> chooseCaseSpace(Target &target,
                                          const CaseSpace &space,
                                          const TargetOptions &options) {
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
  if (options.kind->takesConfiguration) {
    if (options.pipeline == kExtraStepsPipeline)
      return space.ofExtraSteps();
    names.emplace_back(kExtraStepsPipeline);
  }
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
  if (!options.tool.empty())
    flags.push_back("--tool=" + options.tool);
  for (const std::string &flag : options.toolFlags)
    flags.push_back("--tool-flag=" + flag);
  if (!options.iree.empty())
    flags.push_back("--iree=" + options.iree);
  if (options.kind->runsKernels && options.backend)
    flags.push_back("--chip=" + toString(*options.backend).str());
  if (options.kind->runsKernels)
    flags.push_back("--device=" + toString(options.device).str());
  for (const std::string &flag : options.ireeFlags)
    flags.push_back("--iree-flag=" + flag);
  if (options.lowering)
    flags.push_back("--lowering=" + options.lowering->str());
  for (const std::string &archive : options.parameters)
    flags.push_back("--parameters=" + archive);
  for (const std::string &fault : options.faults)
    flags.push_back("--plant=" + fault);
  return flags;
}

llvm::Expected<TargetOptions> parseFlags(llvm::ArrayRef<std::string> flags) {
  TargetOptions options{targetKinds().front()};
  for (llvm::StringRef flag : flags)
    if (!readFlag(flag, options))
      return llvm::createStringError("'" + flag +
                                     "' does not choose a compiler");
  if (options.backend && !isOwnChip(*options.backend) &&
      !options.kind->takesConfiguration)
    return llvm::createStringError("--chip " + toString(*options.backend) +
                                   " needs --target iree");
  return options;
}

} // namespace shapefuzz
