#include "generator/generator.h"

#include "generator/extra_runs.h"
#include "generator/input_search.h"
#include "generator/inputs.h"
#include "generator/pass_schedules.h"
#include "generator/programs.h"
#include "generator/seeded_case.h"

namespace shapefuzz {

using namespace mlir;

/// About what one program reads, so that few mutations miss it.
constexpr size_t kSeedBytes = 256;
/// A whole pipeline takes several times as long, and shows no more bugs.
constexpr unsigned kRandomSchedulePercent = 95;
/// Each run costs as much again in every snapshot.
constexpr unsigned kUnusualRunPercent = 50;
constexpr int kMaxRedraws = 200;

std::vector<uint8_t> bytesFromSeed(uint64_t seed) {
  Choices choose = Choices::fromSeed(seed);
  std::vector<uint8_t> bytes(kSeedBytes);
  for (uint8_t &byte : bytes)
    byte = choose.byte();
  return bytes;
}

/// Null for a random schedule, or for none.
static const PipelineSpace *drawPipeline(const CaseSpace &space,
                                         Choices &choose) {
  if (space.pipelines.empty() ||
      (space.randomSchedules && choose.chance(kRandomSchedulePercent)))
    return nullptr;
  return &choose.pickWeighted(space.pipelines);
}

static llvm::Expected<Case> completeCase(GeneratedProgram &program,
                                         const PipelineSpace *pipeline,
                                         const CaseSpace &space,
                                         Choices &choose) {
  Case result;
  choose.pause();
  result.runs = drawRuns(program, choose);
  ProgramFacts facts{std::move(program.dynamicShapes), program.style.huge};
  if (llvm::Error error =
          drawScheduleFor(*program.module, facts, pipeline, space, choose)
              .moveInto(result.schedule))
    return error;
  choose.pause();
  if (!result.runs.empty() && choose.chance(kUnusualRunPercent))
    if (std::optional<Inputs> run = drawUnusualRun(
            program.function, program.style.level, program.arguments,
            result.runs.front(),
            choose.pick(unusualKindsFor(program.function, program.style.level)),
            choose))
      result.runs.push_back(std::move(*run));
  addAliasedRuns(program.function, result.schedule, result.runs, /*most=*/2);
  result.program = printProgram(*program.module);
  return result;
}

static llvm::Expected<Case> drawCase(const Recipe &recipe,
                                     const CaseSpace &space, Choices &choose,
                                     MLIRContext &context) {
  // Plain bytes spell the program. Its inputs and schedule hang on all of them,
  // so that even a change that leaves the program alone gives a new case.
  Choices rest = choose.fork();
  choose.begin(Topic::Pipeline);
  const PipelineSpace *pipeline = drawPipeline(space, choose);
  if (recipe.base)
    return drawSeededCase(recipe, pipeline, space, choose, context);
  // A named pipeline places all work in kernels.
  ProgramLevel level = space.level;
  if (level == ProgramLevel::Any && pipeline && !pipeline->name.empty())
    level = ProgramLevel::Tensors;
  Workload workload = pipeline ? pipeline->workload : Workload::Any;
  bool mayBeHuge =
      level == ProgramLevel::Any && !pipeline && space.randomSchedules;

  for (int attempt = 0; attempt < kMaxRedraws; ++attempt) {
    GeneratedProgram program =
        drawProgram(choose, level, workload, mayBeHuge, context);
    if (!holdsAnyOf(*program.module, space.unknownNames))
      return completeCase(program, pipeline, space, rest);
    std::erase_if(choose.tape->recorded, [](const Passage &passage) {
      return isAboutProgram(passage.topic);
    });
  }
  return llvm::createStringError(
      "every program drawn holds an op that the target does not know");
}

llvm::Expected<Case> generateCase(ArrayRef<uint8_t> bytes,
                                  const CaseSpace &space, MLIRContext &context,
                                  Recipe *recorded) {
  std::optional<Recipe> decoded = decodeRecipe(llvm::toStringRef(bytes));
  Choices choose = decoded ? Choices::fromSeed(decoded->seed) : Choices(bytes);
  Recipe recipe = std::move(decoded).value_or(Recipe());
  Tape tape(recipe.passages);
  choose.tape = &tape;
  llvm::Expected<Case> drawn = drawCase(recipe, space, choose, context);
  if (recorded)
    *recorded = {recipe.seed, std::move(recipe.base), recipe.isAsGiven,
                 std::move(tape.recorded)};
  return drawn;
}

llvm::Expected<std::vector<Inputs>> makeInputs(func::FuncOp function,
                                               uint64_t seed,
                                               ProgramLevel level,
                                               const Schedule &schedule) {
  Choices choose = Choices::fromSeed(seed);
  llvm::Expected<std::vector<Inputs>> runs =
      searchRuns(function, level, choose);
  if (runs)
    addAliasedRuns(function, schedule, *runs);
  return runs;
}

llvm::Expected<std::vector<Inputs>> makeQuickInputs(func::FuncOp function,
                                                    uint64_t seed,
                                                    ProgramLevel level,
                                                    const Schedule &schedule) {
  Choices choose = Choices::fromSeed(seed);
  llvm::Expected<std::vector<Inputs>> runs =
      searchRuns(function, level, choose,
                 {.runs = 8,
                  .steps = 10'000'000,
                  .extraRuns = 4,
                  .stepsOfOnlyRun = 100'000'000});
  if (runs)
    addAliasedRuns(function, schedule, *runs);
  return runs;
}

Schedule drawSchedule(const PipelineSpace &pipeline, uint64_t seed) {
  Choices choose = Choices::fromSeed(seed);
  return drawFromPipeline(pipeline, choose);
}

llvm::Expected<Schedule>
drawRandomSchedule(ModuleOp program, const CaseSpace &space, uint64_t seed) {
  Choices choose = Choices::fromSeed(seed);
  return drawScheduleFor(program, ProgramFacts(), nullptr, space, choose);
}

} // namespace shapefuzz
