#include "passes/pipelines.h"

#include "core/program.h"
#include "device/hip_device.h"
#include "generator/generator.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "oracle/comparison.h"
#include "oracle/interpreter/interpreter.h"
#include "passes/faults/planted_faults.h"
#include "passes/registration.h"
#include "llvm/Support/MemoryBuffer.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using namespace mlir;

constexpr std::array kChips = {kGfx942, kGfx1100};

/// The programs in testdata/ that give a pipeline work.
std::vector<std::string> programsFor(const PipelineSpace &pipeline) {
  switch (pipeline.workload) {
  case Workload::Any:
    return {"reshapes",    "forall",     "data_movement", "dynamic_tile",
            "bf16_column", "reductions", "matmul_f32"};
  case Workload::Reduction:
    return {"reductions", "matmul_f32"};
  case Workload::Matmul:
    return {"matmul_f16", "matmul_i8", "matmul_f32"};
  default:
    break;
  }
  ADD_FAILURE() << "no program gives " << pipeline.name << " work";
  return {};
}

/// One program on its way through a pipeline.
class Compilation {
public:
  Compilation(MLIRContext &context, const std::string &name, Chip chip) {
    registerPasses();
    auto file = llvm::MemoryBuffer::getFile(
        SHAPEFUZZ_SOURCE_DIR "/passes/testdata/" + name + ".mlir");
    program = llvm::cantFail(parseProgram((*file)->getBuffer(), context));
    options.subgroupSize = waveSize(chip);
    inputs = llvm::cantFail(makeInputs(main(), /*seed=*/1)).front();
    expected = llvm::cantFail(evaluate(main(), inputs));
  }

  /// These two say what went wrong, or nothing.
  std::string apply(const Step &step) {
    DiagnosticLog log(*program->getContext());
    PassManager manager(program->getContext());
    bool ran = succeeded(parsePassPipeline(step.str(), manager)) &&
               succeeded(manager.run(*program));
    return ran ? "" : "failed: " + log.firstError();
  }
  std::string judge(KernelLauncher *launcher = nullptr) {
    options.launcher = launcher;
    llvm::Expected<Evaluation> actual = evaluate(main(), inputs, options);
    if (!actual)
      return llvm::toString(actual.takeError());
    Comparison comparison = compare(expected, *actual);
    if (comparison.first)
      return comparison.first->str();
    return comparison.judged == 0 ? "nothing was judged" : "";
  }

  /// The first step after which the program is invalid or wrong.
  std::optional<Step> firstBadStep(const Schedule &schedule) {
    for (const Step &step : schedule.steps) {
      problem = apply(step);
      if (!problem.empty())
        return step;
      std::string snapshot = printProgram(*program);
      if (snapshots.insert(snapshot).second) {
        // What follows must not depend on anything that the text leaves out.
        program =
            llvm::cantFail(parseProgram(snapshot, *program->getContext()));
        problem = judge();
      }
      if (!problem.empty())
        return step;
    }
    return std::nullopt;
  }

  std::string problem;
  std::set<std::string> snapshots;

private:
  func::FuncOp main() { return llvm::cantFail(findFunction(*program, "main")); }

  Program program;
  EvaluationOptions options;
  Inputs inputs;
  Evaluation expected;
};

/// What a pipeline exists to produce.
std::vector<std::string> hallmarksOf(StringRef pipeline, Chip chip) {
  std::string mma = chip == kGfx942 ? "amdgpu.mfma" : "amdgpu.wmma";
  return std::map<StringRef, std::vector<std::string>>{
      {"basic", {"gpu.launch_func", "affine.delinearize_index"}},
      {"tile-and-fuse", {"vector.create_mask", "workgroup(", "gpu.barrier"}},
      {"reduction", {"gpu.shuffle", "tensor.expand_shape"}},
      {"mma", {mma, "tensor.pad"}},
      {"mma-packed", {mma, "linalg.pack"}}}
      .at(pipeline);
}

PipelineSpace withEveryStep(PipelineSpace pipeline) {
  for (StepSpace &step : pipeline.steps)
    step.percent = 100;
  return pipeline;
}

TEST(Pipelines, EverySnapshotMeansTheSame) {
  std::unique_ptr<MLIRContext> context = createContext();
  uint64_t seed = 0;
  for (Chip chip : kChips)
    for (const PipelineSpace &pipeline : transformPipelines(chip)) {
      std::string seen;
      for (const std::string &name : programsFor(pipeline)) {
        Schedule schedule = drawSchedule(withEveryStep(pipeline), ++seed);
        Compilation compilation(*context, name, chip);
        if (std::optional<Step> step = compilation.firstBadStep(schedule))
          ADD_FAILURE() << name << " after " << step->str() << ": "
                        << compilation.problem << "\n"
                        << schedule.str();
        seen += llvm::join(compilation.snapshots, "");
      }
      for (const std::string &op : hallmarksOf(pipeline.name, chip))
        EXPECT_TRUE(StringRef(seen).contains(op))
            << pipeline.name << ": " << op;
    }
}

TEST(Pipelines, CodeObjectsComputeTheSame) {
  std::unique_ptr<MLIRContext> context = createContext();
  uint64_t seed = 0;
  for (Chip chip : kChips) {
    auto device = llvm::cantFail(openDevice(DeviceChoice::Emulator, chip));
    for (const PipelineSpace &pipeline : gpuPipelines(chip))
      for (const std::string &name : programsFor(pipeline)) {
        // WMMA rounds even small integers; campaigns judge it by a bound.
        if (chip == kGfx1100 && name == "matmul_f16")
          continue;
        Schedule schedule = drawSchedule(pipeline, ++seed);
        SCOPED_TRACE(name + " through " + schedule.str());
        Compilation compilation(*context, name, chip);
        for (const Step &step : schedule.steps)
          ASSERT_EQ(compilation.apply(step), "") << step.str();
        EXPECT_EQ(compilation.judge(device.get()), "");
      }
  }
}

TEST(Pipelines, PatternStepsKeepTheMeaning) {
  std::unique_ptr<MLIRContext> context = createContext();
  PipelineSpace all{"patterns", Workload::Any, 1, patternSteps()};
  for (const std::string &name : programsFor(all)) {
    Compilation compilation(*context, name, kGfx942);
    if (std::optional<Step> step =
            compilation.firstBadStep(drawSchedule(all, 1)))
      ADD_FAILURE() << name << " after " << step->str() << ": "
                    << compilation.problem;
  }
}

/// The first step to go wrong in a schedule that is cut after `pass`.
std::optional<Step> searchUpTo(StringRef pass, MLIRContext &context) {
  auto isPass = [&](const StepSpace &space) { return space.step.pass == pass; };
  for (uint64_t seed = 0; seed < 20; ++seed)
    for (PipelineSpace pipeline : transformPipelines(kGfx942)) {
      auto last = llvm::find_if(pipeline.steps, isPass);
      if (last == pipeline.steps.end())
        continue;
      pipeline.steps.erase(std::next(last), pipeline.steps.end());
      for (const std::string &name : programsFor(pipeline))
        if (std::optional<Step> step =
                Compilation(context, name, kGfx942)
                    .firstBadStep(drawSchedule(pipeline, seed)))
          return step;
    }
  return std::nullopt;
}

TEST(PlantedFaults, EachShowsFirstAtItsGuiltyPass) {
  std::unique_ptr<MLIRContext> context = createContext();
  for (Fault fault : allFaults()) {
    EXPECT_EQ(parseFault(toString(fault)), fault);
    plantFaults(*context, fault);
    std::optional<Step> step = searchUpTo(guiltyPass(fault), *context);
    EXPECT_EQ(step ? step->pass : "no step", guiltyPass(fault))
        << toString(fault).str();
  }
  EXPECT_FALSE(parseFault("no-such-fault"));
}

TEST(PlantedFaults, BelongToOneContextUntilReplaced) {
  auto isBroken = [](MLIRContext &context) {
    return !Compilation(context, "reshapes", kGfx942)
                .apply({"sf-fold-reshape-unit-dims"})
                .empty();
  };
  std::unique_ptr<MLIRContext> context = createContext();
  plantFaults(*context, *parseFault("unit-dims-empty-group"));
  EXPECT_TRUE(isBroken(*context));
  EXPECT_FALSE(isBroken(*createContext()));
  plantFaults(*context, {});
  EXPECT_FALSE(isBroken(*context));
}

} // namespace
} // namespace shapefuzz
