#include "fuzz/given_program.h"

#include "fuzz/check/reference.h"
#include "generator/generator.h"
#include "llvm/ADT/StableHashing.h"

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr uint64_t kRandomSchedules = 24;

llvm::Expected<std::vector<Case>>
casesFor(func::FuncOp function, const CaseSpace &space, uint64_t seed) {
  auto program = function->getParentOfType<ModuleOp>();
  std::string name = function.getName().str();
  std::vector<Case> cases;
  if (!space.randomSchedules) {
    for (const PipelineSpace &pipeline : space.pipelines)
      cases.push_back(
          {printProgram(program), name, {}, drawSchedule(pipeline, seed)});
    return cases;
  }
  if (hasTransformModule(program))
    return std::vector<Case>{
        {printProgram(program), name, {}, {"", {{"transform-interpreter"}}}}};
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

} // namespace

llvm::Expected<Report> checkGivenProgram(CaseRunner &runner,
                                         func::FuncOp function,
                                         std::optional<Inputs> inputs,
                                         uint64_t seed) {
  llvm::Expected<std::vector<Case>> cases =
      casesFor(function, runner.space(), seed);
  if (!cases)
    return cases.takeError();
  std::vector<Inputs> runs;
  std::optional<Judgement> whyNoRuns;
  if (inputs)
    runs.push_back(std::move(*inputs));
  else if (llvm::Error error = makeInputs(function, seed).moveInto(runs))
    whyNoRuns = judgementOf(std::move(error));
  if (whyNoRuns && whyNoRuns->verdict == Verdict::UndefinedInput)
    return Report{cases->front(), *whyNoRuns, runner.setup()};

  std::optional<Report> best;
  for (Case &tested : *cases) {
    tested.runs = runs;
    Report report{tested, runner.check(tested).judgement, runner.setup()};
    Judgement &judgement = report.judgement;
    if (isFinding(judgement.verdict))
      return report;
    if (whyNoRuns && judgement.verdict == Verdict::Unsupported)
      judgement.message = whyNoRuns->message + ": " + judgement.message;
    if (!best || (judgement.verdict == Verdict::Pass &&
                  best->judgement.verdict != Verdict::Pass))
      best = std::move(report);
  }
  return std::move(*best);
}

} // namespace shapefuzz
