#include "fuzz/feedback/foreign_seeds.h"

#include "check/changes.h"
#include "generator/generator.h"
#include "generator/input_search.h"
#include "generator/text_edits.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

constexpr int kAttempts = 4;
constexpr SearchEffort kEffort = {
    .runs = 3, .steps = 20'000'000, .extraRuns = 1};

} // namespace

bool hasForeignSeed(const Recipe &recipe, const Workbench &bench) {
  return recipe.base &&
         StringRef(recipe.base->text).contains("\"builtin.module\"(") &&
         !llvm::expectedToOptional(
             parseProgram(recipe.base->text, bench.context));
}

llvm::Expected<Case> drawForeignCase(const Recipe &recipe,
                                     const CaseSpace &space,
                                     const Workbench &bench) {
  const SeedProgram &seed = *recipe.base;
  Choices choose = Choices::fromSeed(recipe.seed);
  Case tested{seed.text, seed.function};
  if (!seed.keepsPasses && !space.pipelines.empty())
    tested.schedule = drawSchedule(choose.pick(space.pipelines), recipe.seed);
  else if (llvm::Error error =
               Schedule::parse(seed.passes).moveInto(tested.schedule))
    return error;
  for (int attempt = 0; attempt < kAttempts && !recipe.isAsGiven; ++attempt) {
    std::string mutant = editForeignSeed(tested.program, choose);
    if (mutant == tested.program ||
        !llvm::expectedToOptional(bench.target.toGenericForm(mutant)))
      continue;
    tested.program = std::move(mutant);
    if (choose.chance(60))
      break;
  }
  llvm::Expected<Ir> input = bench.target.import(tested);
  if (!input)
    return input.takeError();
  // What cannot be run can still crash a pass, or be proved.
  if (mlir::func::FuncOp function = functionIn(*input, tested.function))
    if (llvm::Error error = llvm::handleErrors(
            searchRuns(function, space.level, choose, kEffort)
                .moveInto(tested.runs),
            [](std::unique_ptr<VerdictError> whyNot) {
              return whyNot->verdict == Verdict::Unsupported
                         ? llvm::Error::success()
                         : llvm::Error(std::move(whyNot));
            }))
      return error;
  return tested;
}

} // namespace shapefuzz
