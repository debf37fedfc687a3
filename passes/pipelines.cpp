#include "passes/pipelines.h"

#include "passes/patterns.h"

namespace shapefuzz {

namespace {

using Steps = std::vector<StepSpace>;

StepSpace step(std::string pass, std::vector<OptionSpace> drawn = {}) {
  return {{std::move(pass)}, std::move(drawn)};
}

StepSpace with(std::string options, StepSpace space) {
  space.step.options = std::move(options);
  return space;
}

StepSpace sometimes(unsigned percent, StepSpace space) {
  space.percent = percent;
  return space;
}

StepSpace forChip(Chip chip, StepSpace space) {
  return with("chip=" + toString(chip).str(), std::move(space));
}

OptionSpace flag(std::string name) {
  return {std::move(name), {"false", "true"}};
}

/// A pass that takes both rewrite orders.
StepSpace greedy(std::string pass) {
  return step(std::move(pass), {flag("top-down")});
}

Steps join(std::initializer_list<Steps> stages) {
  Steps steps;
  for (const Steps &stage : stages)
    llvm::append_range(steps, stage);
  return steps;
}

Steps inside(const std::string &anchor, Steps steps) {
  for (StepSpace &space : steps)
    space.step.anchors = {anchor};
  return steps;
}

Steps inKernels(Steps steps) { return inside("gpu.module", std::move(steps)); }

/// The first two come before any folder has merged the reshapes they match.
Steps normalize() {
  return {step("sf-fold-reshape-unit-dims"),
          step("sf-expand-forall-destination", {flag("top-down")}),
          step("convert-elementwise-to-linalg"),
          step("linalg-generalize-named-ops")};
}

Steps fuse(unsigned percent) {
  return {sometimes(percent, step("linalg-fold-unit-extent-dims",
                                  {flag("use-rank-reducing-slices")})),
          sometimes(percent / 2, greedy("sf-fuse-reshapes-by-expansion")),
          sometimes(percent, step("linalg-fuse-elementwise-ops")),
          sometimes(percent / 2, greedy("sf-fuse-reshapes-by-collapsing")),
          sometimes(percent / 4, greedy("sf-propagate-data-layout")),
          step("canonicalize"),
          step("sf-gather-untileable-inputs")};
}

StepSpace tileToBlocks(std::vector<std::string> fuse) {
  return step("sf-tile-to-blocks",
              {{"sizes", {"4", "1", "2", "3", "5", "8", "16", "32"}, 5},
               {"waves", {"1", "2"}, 2},
               {"fuse", std::move(fuse)}});
}

StepSpace tileToThreads() {
  return step("sf-tile-to-threads", {{"sizes", {"1", "2", "1", "3", "4"}, 5}});
}

/// Leaves every linalg op on buffers, inside a forall over blocks.
Steps distributeToBlocks(Steps onTensors) {
  return join(
      {{step("sf-decompose-tensor-ops")},
       std::move(onTensors),
       {sometimes(30, greedy("sf-fold-empty-tensors")), step("canonicalize"),
        sometimes(50, step("cse")),
        with("bufferize-function-boundaries "
             "function-boundary-type-conversion=identity-layout-map",
             step("one-shot-bufferize")),
        step("cse"), step("canonicalize"), step("sf-copy-borrowed-results"),
        step("sf-copies-to-linalg"), tileToBlocks({"false"})}});
}

Steps mapToGpu(Chip chip, Steps waveLowering) {
  return join(
      {{forChip(chip, step("sf-map-to-gpu",
                           {{"max-threads", {"64", "4", "16", "128", "256"}},
                            flag("first-loop-fastest")}))},
       std::move(waveLowering),
       {sometimes(85, step("sf-delinearize-lane-ids")),
        step("sf-remove-one-trip-loops"), step("convert-linalg-to-loops")}});
}

StepSpace unrollTransfers() {
  return with("full-unroll", step("convert-vector-to-scf"));
}

Steps lowerVectors() {
  return join(
      {{greedy("sf-lower-vector-transfers"), step("canonicalize")},
       inside("func.func", {step("lower-vector-multi-reduction",
                                 {{"lowering-strategy",
                                   {"inner-reduction", "inner-parallel"}}}),
                            step("lower-vector-mask")}),
       {step("canonicalize"), unrollTransfers()}});
}

Steps outline(Steps afterFoldingViews = {}) {
  return join(
      {{step("canonicalize"), step("cse")},
       inside("func.func", {sometimes(25, step("gpu-eliminate-barriers"))}),
       {step("gpu-launch-sink-index-computations"),
        step("gpu-kernel-outlining"), step("sf-merge-kernel-modules"),
        step("sf-check-host")},
       inKernels({sometimes(80, step("fold-memref-alias-ops"))}),
       inKernels(std::move(afterFoldingViews)),
       inKernels({step("expand-strided-metadata"),
                  step("affine-expand-index-ops"), step("lower-affine"),
                  step("canonicalize"), step("convert-scf-to-cf")})});
}

Steps generateCode(Chip chip, bool hasVectors) {
  // The conversion to ROCDL has no pattern for exp and log in bf16.
  StepSpace widenMath = with("extra-types=f16 target-type=f32",
                             step("math-extend-to-supported-types"));
  return join(
      {inKernels({widenMath}),
       inKernels(hasVectors ? Steps{step("convert-vector-to-llvm")} : Steps{}),
       inKernels({with("chipset=" + toString(chip).str(),
                       step("convert-gpu-to-rocdl")),
                  step("reconcile-unrealized-casts")}),
       {forChip(chip, step("sf-compile-kernels",
                           {{"opt-level",
                             {"2", "2", "2", "2", "2", "0", "1", "3"}}}))}});
}

Steps basic(Chip chip) {
  return join({normalize(),
               fuse(60),
               distributeToBlocks({sometimes(70, tileToBlocks({"false"})),
                                   sometimes(30, tileToThreads())}),
               {tileToThreads()},
               mapToGpu(chip, {}),
               outline()});
}

Steps tileAndFuse(Chip chip) {
  return join(
      {normalize(),
       fuse(40),
       distributeToBlocks({tileToBlocks({"true"})}),
       {sometimes(70, step("sf-tile-reductions",
                           {{"sizes", {"4", "2", "3", "8"}, 2}})),
        sometimes(70, step("sf-promote-inputs")), tileToThreads(),
        step("canonicalize"),
        sometimes(70, step("sf-vectorize", {{"sizes", {"2", "1", "4"}, 3}}))},
       mapToGpu(chip, {}),
       lowerVectors(),
       // A folded subview can leave a transfer along an outer dim.
       outline({unrollTransfers()})});
}

Steps reduction(Chip chip) {
  return join(
      {normalize(),
       fuse(30),
       {forChip(chip, step("sf-plan-reductions",
                           {{"lanes", {"64", "2", "4", "16", "32"}, 3}})),
        sometimes(85, step("sf-expand-reduction-dim",
                           {{"widths", {"4", "2", "8", "6"}, 2}}))},
       distributeToBlocks({sometimes(70, tileToBlocks({"false", "true"}))}),
       {tileToThreads(), step("canonicalize")},
       mapToGpu(chip, {step("sf-distribute-reductions")}),
       outline()});
}

Steps mma(Chip chip, Steps layout, Steps staging) {
  return join(
      {normalize(),
       fuse(10),
       std::move(layout),
       distributeToBlocks({sometimes(70, tileToBlocks({"false", "true"}))}),
       std::move(staging),
       {tileToThreads(), step("canonicalize")},
       mapToGpu(chip, {step("sf-distribute-contractions")}),
       outline()});
}

} // namespace

std::vector<PipelineSpace> transformPipelines(Chip chip) {
  StepSpace plan = forChip(chip, step("sf-plan-contractions"));
  StepSpace planPacked = with(plan.step.options + " packed", plan);
  return {
      {"basic", Workload::Any, 4, basic(chip)},
      {"tile-and-fuse", Workload::Any, 3, tileAndFuse(chip)},
      {"reduction", Workload::Reduction, 2, reduction(chip)},
      {"mma", Workload::Matmul, 1,
       mma(chip, {plan}, {sometimes(40, step("sf-promote-inputs"))})},
      {"mma-packed", Workload::Matmul, 1,
       mma(chip, {planPacked, step("sf-swizzle-operands")}, {})},
  };
}

std::vector<PipelineSpace> gpuPipelines(Chip chip) {
  std::vector<PipelineSpace> pipelines = transformPipelines(chip);
  for (PipelineSpace &pipeline : pipelines) {
    bool hasVectors = llvm::any_of(pipeline.steps, [](const StepSpace &space) {
      return space.step.pass == "sf-vectorize";
    });
    llvm::append_range(pipeline.steps, generateCode(chip, hasVectors));
  }
  return pipelines;
}

std::vector<StepSpace> patternSteps() {
  Steps steps;
  for (const PatternSet &set : patternSets())
    steps.emplace_back(greedy(set.pass.str())).needs = set.needs;
  return steps;
}

} // namespace shapefuzz
