#include "targets/iree/configurations.h"

#include "targets/iree/general_passes.h"
#include "targets/iree/pass_log.h"
#include "targets/iree/tuning/tuning_spec.h"
#include "targets/iree/varied_flags.h"

namespace shapefuzz::iree {

using llvm::StringRef;

namespace {

constexpr const char *kSmallFloats =
    "--iree-llvmgpu-enable-small-float-emulation=true";

struct Family {
  const char *name;
  Workload workload;
  Depth depth;
  unsigned weight;
  unsigned loweringPercent = 0;
  /// Every case has them, so a release without one has no such family.
  std::vector<const char *> flags;
  bool needsGpu = false;
};

constexpr bool kNeedsGpu = true;

/// A whole compile costs eight times as much as the first family's.
const Family kFamilies[] = {
    {"dispatches", Workload::Any, Depth::Dispatches, 45},
    {"whole", Workload::Any, Depth::Module, 7, 25},
    {"convolution", Workload::Convolution, Depth::Module, 9, 25},
    {"matmul", Workload::Matmul, Depth::Module, 4, 40},
    {"reduction", Workload::Reduction, Depth::Module, 3, 40},
    {"gemm", Workload::Gemm, Depth::Module, 13, 80, {}, kNeedsGpu},
    {"rows", Workload::Rows, Depth::Module, 32, 30, {}, kNeedsGpu},
    {"data-tiling", Workload::Gemm, Depth::Module, 22, 0, {kDataTiling}},
    // This resolver knows only the encodings of this strategy.
    {"padded-layouts",
     Workload::Gemm,
     Depth::Module,
     1,
     0,
     {kDataTiling, "--iree-dispatch-creation-set-encoding-strategy=padding",
      "--iree-rocm-encoding-layout-resolver=pad"},
     kNeedsGpu},
    {"attention", Workload::Attention, Depth::Module, 3},
    {"ordering", Workload::Ordering, Depth::Module, 4},
    {"quantized", Workload::Quantized, Depth::Module, 2, 40},
    {"small-floats",
     Workload::SmallFloats,
     Depth::Module,
     2,
     40,
     {kSmallFloats},
     kNeedsGpu},
    {"production", Workload::Production, Depth::Module, 2, 30, {}, kNeedsGpu},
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
                      const TargetOptions &options) {
  CaseSpace space{.level = ProgramLevel::Model, .extraSteps = generalPasses()};
  if (release.syntax < IreeVersion{3, 6})
    space.unknownNames = {"iree_linalg_ext.arg_compare",
                          "iree_linalg_ext.gather"};
  if (release.syntax < IreeVersion{3, 12})
    space.unknownNames.emplace_back("i4");
  llvm::ArrayRef pinnedFlags = options.ireeFlags;
  bool mayTune = release.syntax >= kFirstTunedRelease &&
                 !findNamesake(pinnedFlags, kTuningSpecFlag);
  for (const Family &family : kFamilies) {
    ConfigurationSpace configurations{backends,
                                      family.depth,
                                      {},
                                      options.lowering,
                                      mayTune ? family.loweringPercent : 0};
    if (family.needsGpu)
      std::erase(configurations.backends, kHost);
    if (configurations.backends.empty() ||
        !llvm::all_of(family.flags,
                      [&](StringRef flag) { return release.knows(flag); }))
      continue;
    for (const std::string &flag : pinnedFlags)
      configurations.flags.push_back({{flag}});
    for (const char *flag : family.flags)
      if (!findNamesake(pinnedFlags, flag))
        configurations.flags.push_back({{flag}});
    for (auto [choices, omissions, families] : variedFlags()) {
      std::erase_if(choices, [&](StringRef choice) {
        return findNamesake(pinnedFlags, choice) || !release.knows(choice);
      });
      if (choices.empty() ||
          !(families.empty() || llvm::is_contained(families, family.name)))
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

llvm::Error validateFlags(Release &release, const Backend &backend,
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
