#include "fuzz/given_program.h"

#include "generator/extra_runs.h"
#include "generator/generator.h"
#include "llvm/ADT/StableHashing.h"

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr uint64_t kRandomSchedules = 24;

/// The plainest configuration of the pipeline that goes furthest.
Schedule plainestOf(ArrayRef<PipelineSpace> pipelines) {
  const PipelineSpace &deepest = *llvm::max_element(
      pipelines, [](const PipelineSpace &a, const PipelineSpace &b) {
        return a.configurations->depth < b.configurations->depth;
      });
  const ConfigurationSpace &space = *deepest.configurations;
  Configuration configuration{
      space.backends.front(), space.depth, {}, space.lowering};
  for (const FlagSpace &flag : space.flags)
    if (!flag.choices.front().empty())
      configuration.flags.push_back(flag.choices.front());
  return {.pipeline = deepest.name, .configuration = configuration};
}

ModuleOp outermostModuleOf(Operation *op) {
  return op->getParentOp() ? outermostModuleOf(op->getParentOp())
                           : cast<ModuleOp>(op);
}

llvm::Expected<std::vector<Case>>
casesFor(const GivenProgram &given, const CaseSpace &space, uint64_t seed) {
  auto program =
      given.text.empty() ? outermostModuleOf(given.function) : nullptr;
  std::string text = program ? printProgram(program) : given.text;
  const std::string &name = given.name;
  std::vector<Case> cases;
  if (!space.randomSchedules) {
    if (space.pipelines.front().configurations)
      return std::vector<Case>{{text, name, {}, plainestOf(space.pipelines)}};
    for (const PipelineSpace &pipeline : space.pipelines)
      cases.push_back({text, name, {}, drawSchedule(pipeline, seed)});
    return cases;
  }
  if (!program)
    return llvm::createStringError(
        "a program that only the tool can parse needs --passes");
  if (hasTransformModule(program))
    return std::vector<Case>{
        {text, name, {}, {"", {{"transform-interpreter"}}}}};
  for (uint64_t draw = 0; draw < kRandomSchedules; ++draw) {
    Program copy = program.clone();
    llvm::Expected<Schedule> schedule =
        drawRandomSchedule(*copy, space, llvm::stable_hash_combine(seed, draw));
    if (!schedule)
      return schedule.takeError();
    cases.push_back({printProgram(*copy), name, {}, *schedule});
  }
  return cases;
}

/// How much a case says. A pass that changed nothing says less than one whose
/// output could not be judged.
int weightOf(const Judgement &judgement) {
  if (judgement.isOld())
    return INT_MAX;
  if (judgement.lostFunction || judgement.nothingRan)
    return 0;
  return 1 + 2 * judgement.changed + (judgement.verdict == Verdict::Pass);
}

} // namespace

llvm::Expected<Report> checkGivenProgram(CaseRunner &runner,
                                         const GivenProgram &given,
                                         uint64_t seed) {
  llvm::Expected<std::vector<Case>> cases =
      casesFor(given, runner.space(), seed);
  if (!cases)
    return cases.takeError();
  std::vector<Inputs> runs;
  std::optional<Judgement> whyNoRuns;
  if (given.inputs)
    runs.push_back(*given.inputs);
  else if (given.function)
    if (llvm::Error error =
            makeInputs(given.function, seed, runner.space().level)
                .moveInto(runs))
      whyNoRuns = judgementOf(std::move(error));
  if (whyNoRuns && whyNoRuns->verdict != Verdict::Unsupported)
    return Report{cases->front(), *whyNoRuns, runner.setupFor(cases->front())};

  std::optional<Report> best;
  bool isAllProved = true;
  for (Case &tested : *cases) {
    tested.runs = runs;
    if (!given.inputs && given.function)
      addAliasedRuns(given.function, tested.schedule, tested.runs);
    Judgement judgement = runner.check(tested).judgement;
    if (whyNoRuns && judgement.verdict == Verdict::Unsupported &&
        !judgement.nothingRan)
      judgement.message = whyNoRuns->message + ": " + judgement.message;
    isAllProved &= judgement.proved || !judgement.changed;
    Report report = runner.reportOf(std::move(tested), std::move(judgement));
    if (isFinding(report.judgement.verdict) && !report.judgement.isOld())
      return report;
    if (!best || weightOf(report.judgement) > weightOf(best->judgement))
      best = std::move(report);
  }
  best->judgement.proved &= isAllProved;
  return std::move(*best);
}

} // namespace shapefuzz
