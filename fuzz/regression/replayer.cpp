#include "fuzz/regression/replayer.h"

#include "generator/generator.h"
#include "reports/description.h"

#include <filesystem>

namespace shapefuzz {

namespace {

/// What damaged memory does depends on where things lie.
constexpr unsigned kTriesForCrash = 4;

bool isMiscompile(Verdict verdict) {
  return llvm::is_contained({Verdict::WrongResult, Verdict::IndexMismatch,
                             Verdict::MemoryFault, Verdict::Race},
                            verdict);
}

/// What cannot be given inputs can still crash a compiler, or be proved.
Case withRuns(Case tested, ProgramLevel level) {
  if (!tested.runs.empty())
    return tested;
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  if (auto program =
          llvm::expectedToOptional(parseProgram(tested.program, *context)))
    if (auto function =
            llvm::expectedToOptional(findFunction(**program, tested.function)))
      llvm::consumeError(
          makeInputs(*function, /*seed=*/0, level, tested.schedule)
              .moveInto(tested.runs));
  return tested;
}

Replay replayOn(CaseRunner &runner, const RegressionCase &regression,
                const std::vector<Fault> &faults) {
  Case tested = withRuns(regression.tested, runner.space().level);
  for (unsigned tries = 1;; ++tries) {
    Judgement judgement = runner.check(tested).judgement;
    judgement.verdict = regressionVerdictOf(judgement);
    Expectation actual =
        Expectation::of(judgement, runner.setup().compiler, faults);
    const Expectation &expected = regression.expectationFor(actual);
    Expectation likeRecorded = actual;
    if (judgement.blame && judgement.blame->noticedBy &&
        judgement.blame->noticedBy == expected.pass)
      likeRecorded.pass = expected.pass;
    Change change = changeBetween(expected, likeRecorded);
    if (change == Change::StillFails || expected.verdict != Verdict::Crash ||
        tries == kTriesForCrash)
      return {change, judgement.message, expected, actual};
  }
}

} // namespace

llvm::StringRef toString(Change change) {
  return std::array{
      "still passes",      "still fails",   "fixed",  "regressed",
      "fails differently", "no conclusion", "not run"}[static_cast<size_t>(
      change)];
}

Change changeBetween(const Expectation &expected, const Expectation &actual) {
  if (actual.verdict == Verdict::Pass)
    return expected.verdict == Verdict::Pass ? Change::StillPasses
                                             : Change::Fixed;
  if (!isFinding(actual.verdict))
    return Change::Inconclusive;
  if (expected.verdict == Verdict::Pass)
    return Change::Regressed;
  bool sameKind =
      expected.verdict == actual.verdict ||
      (isMiscompile(expected.verdict) && isMiscompile(actual.verdict));
  bool samePlace = !expected.pass || expected.pass == actual.pass ||
                   expected.release != actual.release;
  return sameKind && samePlace ? Change::StillFails : Change::FailsDifferently;
}

std::vector<TargetOptions>
Replayer::targetsFor(const RegressionCase &regression) const {
  TargetOptions own = regression.target;
  own.device = choice.device.value_or(own.device);
  bool isStock =
      llvm::none_of(regression.tested.schedule.steps,
                    [](const Step &step) { return isOwnPass(step.pass); });
  std::vector<TargetOptions> targets;
  if (own.kind == TargetKind::Iree)
    for (const std::string &folder : choice.irees)
      targets.emplace_back(own).iree = std::filesystem::absolute(folder);
  if (own.kind == TargetKind::Opt ||
      (own.kind == TargetKind::Transforms && isStock))
    for (const std::string &tool : choice.tools)
      targets.push_back({.kind = TargetKind::Opt, .tool = tool});
  return targets.empty() ? std::vector{own} : targets;
}

llvm::Expected<CaseRunner &> Replayer::runnerFor(TargetOptions target) {
  // A case's configuration has them, so one runner serves all.
  target.ireeFlags.clear();
  std::vector<std::string> key = flagsFor(target);
  if (!runners.contains(key)) {
    llvm::Expected<CaseRunner> runner =
        CaseRunner::create(target, choice.passLimit);
    if (!runner)
      return runner.takeError();
    runners.emplace(key, std::move(*runner));
  }
  return runners.at(key);
}

llvm::Expected<std::vector<Replay>>
Replayer::replay(const RegressionCase &regression) {
  std::vector<std::vector<Fault>> faultSets;
  for (const Expectation &expectation : regression.expectations)
    if (!llvm::is_contained(faultSets, expectation.faults))
      faultSets.push_back(expectation.faults);
  std::vector<Replay> replays;
  for (TargetOptions target : targetsFor(regression))
    for (const std::vector<Fault> &faults : faultSets) {
      if (target.kind != TargetKind::Opt)
        target.faults = faults;
      bool isUsers =
          target.kind == TargetKind::Iree
              ? !choice.irees.empty()
              : target.kind == TargetKind::Opt && !choice.tools.empty();
      if (llvm::Expected<CaseRunner &> runner = runnerFor(target))
        replays.push_back(replayOn(*runner, regression, faults));
      else if (isUsers)
        return runner.takeError();
      else
        replays.push_back({.message = toString(runner.takeError())});
    }
  return replays;
}

} // namespace shapefuzz
