#include "generator/seeded_case.h"

#include "core/verdict.h"
#include "generator/extra_runs.h"
#include "generator/generator.h"
#include "generator/input_search.h"
#include "generator/pass_schedules.h"
#include "generator/programs.h"
#include "generator/seed_edits.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// A mutant should cost about what a generated case does.
constexpr SearchEffort kMutantEffort = {
    .runs = 3, .steps = 4'000'000, .extraRuns = 1};
constexpr SearchEffort kGivenEffort = {
    .runs = 12, .steps = 20'000'000, .extraRuns = 5};

constexpr unsigned kOwnPassesPercent = 50;

void eraseTransformModules(ModuleOp program) {
  for (auto nested : llvm::make_early_inc_range(program.getOps<ModuleOp>()))
    if (hasTransformModule(nested))
      nested.erase();
}

Program drawMutant(ModuleOp original, StringRef name, const CaseSpace &space,
                   Choices &choose) {
  Program mutant = original.clone();
  shrinkSeed(mutant);
  for (size_t edits = choose.repeats(Topic::Edit, 0); edits > 0; --edits) {
    choose.begin(Topic::Edit);
    editSeed(mutant, name, choose);
  }
  auto function = mutant->lookupSymbol<func::FuncOp>(name);
  if (choose.repeats(Topic::Op, 0) == 0 || !function.getBody().hasOneBlock() ||
      !SymbolTable::symbolKnownUseEmpty(function, *mutant))
    return mutant;
  GeneratedProgram consumer = drawConsumer(
      choose,
      space.level == ProgramLevel::Model ? space.level : ProgramLevel::Tensors,
      offeredBy(function), *original.getContext());
  if (!holdsAnyOf(*consumer.module, space.unknownNames))
    appendConsumer(function, consumer.function);
  return mutant;
}

/// No runs where the interpreter cannot run the function, which may still crash
/// a pass or be proved.
llvm::Expected<std::vector<Inputs>> findRuns(func::FuncOp function,
                                             const CaseSpace &space,
                                             SearchEffort effort,
                                             Choices &choose) {
  choose.pause();
  llvm::Expected<std::vector<Inputs>> runs =
      searchRuns(function, space.level, choose, effort);
  if (runs)
    return runs;
  VerdictError whyNot = takeVerdict(runs.takeError());
  if (whyNot.verdict == Verdict::Unsupported)
    return std::vector<Inputs>();
  return makeError(whyNot.verdict,
                   "the seed @" + function.getName() + ": " + whyNot.text);
}

} // namespace

llvm::Expected<Case> drawSeededCase(const Recipe &recipe,
                                    const PipelineSpace *pipeline,
                                    const CaseSpace &space, Choices &choose,
                                    MLIRContext &context) {
  const SeedProgram &seed = *recipe.base;
  Program program;
  Schedule own;
  if (llvm::Error error = llvm::joinErrors(
          parseWithUnknownOps(seed.text, context, "seed").moveInto(program),
          Schedule::parse(seed.passes).moveInto(own)))
    return error;
  if (llvm::Error error = findFunction(*program, seed.function).takeError())
    return error;
  auto functionOf = [&](const Program &module) {
    return module.get().lookupSymbol<func::FuncOp>(seed.function);
  };
  bool runsOwnPasses =
      seed.keepsPasses && (recipe.isAsGiven || !space.randomSchedules ||
                           choose.chance(kOwnPassesPercent));
  if (!runsOwnPasses)
    std::erase_if(own.steps, [&](const Step &step) {
      return !isDrawnFreely(step.pass, space);
    });
  if (!runsOwnPasses)
    eraseTransformModules(*program);

  Case result{.function = seed.function};
  auto takeIfItRuns = [&](Program variant, SearchEffort effort) {
    result.runs = llvm::expectedToOptional(
                      findRuns(functionOf(variant), space, effort, choose))
                      .value_or(result.runs);
    if (!result.runs.empty())
      program = std::move(variant);
  };
  if (!recipe.isAsGiven)
    takeIfItRuns(drawMutant(*program, seed.function, space, choose),
                 kMutantEffort);
  SearchEffort effort = recipe.isAsGiven ? kGivenEffort : kMutantEffort;
  if (result.runs.empty())
    if (llvm::Error error = findRuns(functionOf(program), space, effort, choose)
                                .moveInto(result.runs))
      return error;
  // Lit tests are seldom run, so many are too large for that.
  if (result.runs.empty() && recipe.isAsGiven) {
    Program small = program->clone();
    shrinkSeed(small);
    takeIfItRuns(std::move(small), effort);
  }

  ProgramFacts facts{DynamicShapes(), /*huge=*/false, own.steps};
  if (runsOwnPasses)
    result.schedule = std::move(own);
  else if (llvm::Error error =
               drawScheduleFor(*program, facts, pipeline, space, choose)
                   .moveInto(result.schedule))
    return error;
  addAliasedRuns(functionOf(program), result.schedule, result.runs, /*most=*/2);
  result.program = printProgram(*program);
  return result;
}

} // namespace shapefuzz
