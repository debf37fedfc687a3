#include "targets/iree/configurations.h"

#include "targets/iree/pass_log.h"

namespace shapefuzz::iree {

using llvm::StringRef;

namespace {

/// A flag that IREE's own tests set.
struct VariedFlag {
  std::vector<std::string> choices;
  /// How many more draws leave it out.
  unsigned omissions;
  /// Where it has an effect; nothing for everywhere.
  std::optional<Workload> workload;
};

std::vector<VariedFlag> variedFlags() {
  return {
      {{"--iree-opt-level=O0", "--iree-opt-level=O1", "--iree-opt-level=O2",
        "--iree-opt-level=O3", "--iree-opt-level=O3"},
       3},
      {{"--iree-dispatch-creation-enable-aggressive-fusion=true"}, 4},
      {{"--iree-codegen-llvmgpu-use-igemm=false"}, 4, Workload::Convolution},
      // It refuses many programs.
      {{"--iree-dispatch-creation-data-tiling=true"}, 19},
      {{"--iree-dispatch-creation-enable-fuse-horizontal-contractions=true"},
       11},
      {{"--iree-dispatch-creation-propagate-collapse-across-expands=true"}, 11},
      {{"--iree-opt-outer-dim-concat=true"}, 11},
      {{"--iree-opt-const-eval=false"}, 11},
  };
}

struct Family {
  const char *name;
  Workload workload;
  Depth depth;
  unsigned weight;
};

/// A whole compile costs eight times as much as the first family's.
constexpr Family kFamilies[] = {
    {"dispatches", Workload::Any, Depth::Dispatches, 55},
    {"whole", Workload::Any, Depth::Module, 12},
    {"convolution", Workload::Convolution, Depth::Module, 20},
    {"matmul", Workload::Matmul, Depth::Module, 8},
    {"reduction", Workload::Reduction, Depth::Module, 5},
};

/// A flag that takes a dispatch off its way, if a pipeline's name or a trait
/// holds `sign`.
struct OtherWay {
  const char *sign;
  const char *flag;
};

constexpr OtherWay kOtherWays[] = {
    {kImplicitGemm, "--iree-codegen-llvmgpu-use-igemm=false"},
    {"VectorDistribute",
     "--iree-codegen-llvmgpu-use-vector-distribution=false"},
    {kSubgroupReduction,
     "--iree-codegen-llvmgpu-use-reduction-vector-distribution=false"},
    {"MFMA", "--iree-codegen-llvmgpu-use-tile-and-fuse-matmul=false"},
    {"WMMA", "--iree-codegen-llvmgpu-use-tile-and-fuse-matmul=false"},
};

/// The one of `flags` that counts for the name of `flag`.
const std::string *findNamesake(llvm::ArrayRef<std::string> flags,
                                StringRef flag) {
  for (const std::string &other : llvm::reverse(flags))
    if (nameOfFlag(other) == nameOfFlag(flag))
      return &other;
  return nullptr;
}

bool shows(const Dispatch &dispatch, StringRef sign) {
  auto holdsSign = [&](StringRef name) { return name.contains(sign); };
  return holdsSign(dispatch.pipeline) ||
         llvm::any_of(dispatch.traits, holdsSign);
}

/// Why the flag would make us misread the compiler; empty if it would not.
StringRef objectionTo(StringRef flag) {
  std::string name = nameOfFlag(flag);
  if (llvm::is_contained({"--iree-hal-target-device",
                          "--iree-hal-target-backends", "--iree-hip-target",
                          "--iree-rocm-target"},
                         name))
    return "choose the target with --chip";
  if (StringRef(name).starts_with("--mlir-print-") ||
      StringRef(name).starts_with("--mlir-elide-"))
    return "shapefuzz reads the IR that IREE prints";
  if ((StringRef(name).starts_with("--iree-input-demote-") ||
       StringRef(name).starts_with("--iree-input-promote-")) &&
      !flag.ends_with("=false"))
    return "it changes what a program means";
  return "";
}

} // namespace

CaseSpace caseSpaceOf(Release &release, llvm::ArrayRef<Backend> backends,
                      llvm::ArrayRef<std::string> pinnedFlags) {
  CaseSpace space{ProgramLevel::Model};
  for (const Family &family : kFamilies) {
    ConfigurationSpace configurations{backends, family.depth};
    for (const std::string &flag : pinnedFlags)
      configurations.flags.push_back({{flag}});
    for (const auto &[choices, omissions, workload] : variedFlags()) {
      if (workload.value_or(family.workload) != family.workload ||
          findNamesake(pinnedFlags, choices.front()) ||
          !release.knows(choices.front()))
        continue;
      FlagSpace &flag = configurations.flags.emplace_back();
      flag.choices.resize(omissions);
      llvm::append_range(flag.choices, choices);
    }
    space.pipelines.push_back({family.name,
                               family.workload,
                               family.weight,
                               {},
                               std::move(configurations)});
  }
  return space;
}

std::vector<std::string> flagVariantsOf(Release &release,
                                        const Configuration &configuration,
                                        llvm::ArrayRef<Dispatch> suspects) {
  std::vector<std::string> flags;
  auto add = [&](const std::string &flag) {
    const std::string *given = findNamesake(configuration.flags, flag);
    if ((!given || *given != flag) && !llvm::is_contained(flags, flag) &&
        release.knows(flag))
      flags.push_back(flag);
  };
  for (const auto &[sign, flag] : kOtherWays)
    if (llvm::any_of(suspects, [&](const Dispatch &dispatch) {
          return shows(dispatch, sign);
        }))
      add(flag);
  for (StringRef flag : configuration.flags) {
    if (flag.ends_with("=false"))
      add(nameOfFlag(flag) + "=true");
    else if (flag.ends_with("=true") || !flag.contains('='))
      add(nameOfFlag(flag) + "=false");
  }
  add("--iree-opt-level=O0");
  add("--iree-opt-level=O3");
  return flags;
}

llvm::Error validateFlags(Release &release, Backend backend,
                          const std::vector<std::string> &flags) {
  if (flags.empty())
    return llvm::Error::success();
  for (const std::string &flag : flags)
    if (StringRef objection = objectionTo(flag); !objection.empty())
      return llvm::createStringError("--iree-flag=" + flag + ": " + objection);
  if (std::optional<VerdictError> failure =
          release.library
              .invoke({"module {}",
                       release.flagsFor({backend, Depth::Dispatches, flags}),
                       Stop::DispatchCreation, kQuestionLimit})
              .failure)
    return llvm::createStringError("--iree-flag: " + failure->text);
  return llvm::Error::success();
}

} // namespace shapefuzz::iree
