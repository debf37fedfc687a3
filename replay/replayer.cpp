#include "replay/replayer.h"

#include "check/damage.h"
#include "triage/fingerprint.h"

#include <filesystem>

namespace shapefuzz {

namespace {

/// The blamed pass counts only on the same release, since passes get other
/// names.
Change changeSince(const Expectation &expected, const Judgement &now,
                   bool isSameRelease) {
  if (now.verdict == Verdict::Pass)
    return expected.verdict == Verdict::Pass ? Change::StillPasses
                                             : Change::Fixed;
  if (!isFinding(now.verdict))
    return Change::Inconclusive;
  if (expected.verdict == Verdict::Pass)
    return Change::Regressed;
  Judgement then{
      .verdict = expected.verdict,
      .blame = Blame{.pass = isSameRelease ? expected.pass : std::nullopt}};
  return isSameBug(fingerprintOf(then), fingerprintOf(now), Strictness::Replay)
             ? Change::StillFails
             : Change::FailsDifferently;
}

Replay replayOn(CaseRunner &runner, const RegressionCase &regression,
                const std::vector<std::string> &faults, InputMaker makeInputs) {
  Case tested = runner.withRuns(regression.tested, makeInputs);
  for (unsigned tries = 1;; ++tries) {
    Judgement judgement = runner.check(tested).judgement;
    judgement.verdict = regressionVerdictOf(judgement);
    Expectation actual =
        Expectation::of(judgement, runner.setup().compiler, faults);
    const Expectation &expected = regression.expectationFor(actual);
    Change change =
        changeSince(expected, judgement, expected.release == actual.release);
    if (change == Change::StillFails || !mayBeDamage(expected.verdict) ||
        tries == kTriesForDamage)
      return {change, judgement.message, expected, actual,
              runner.reportOf(tested, judgement)};
  }
}

} // namespace

llvm::StringRef toString(Change change) {
  return std::array{
      "still passes",      "still fails",   "fixed",  "regressed",
      "fails differently", "no conclusion", "not run"}[static_cast<size_t>(
      change)];
}

std::vector<TargetOptions>
Replayer::targetsFor(const RegressionCase &regression) const {
  TargetOptions own = regression.target;
  own.device = choice.device.value_or(own.device);
  bool isStock =
      llvm::none_of(regression.tested.schedule.steps,
                    [](const Step &step) { return isOwnPass(step.pass); });
  std::vector<TargetOptions> targets;
  if (own.kind->takesConfiguration)
    for (const std::string &folder : choice.irees)
      targets.emplace_back(own).iree = std::filesystem::absolute(folder);
  if (!own.kind->runsKernels && isStock)
    for (const std::string &tool : choice.tools)
      targets.push_back(
          {.kind = findTargetKind(&TargetKind::takesTool), .tool = tool});
  return targets.empty() ? std::vector{own} : targets;
}

llvm::Expected<CaseRunner &> Replayer::runnerFor(TargetOptions target) {
  // A case's configuration has them, so one runner serves all.
  target.ireeFlags.clear();
  target.lowering.reset();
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
  std::vector<std::vector<std::string>> faultSets;
  for (const Expectation &expectation : regression.expectations)
    if (!llvm::is_contained(faultSets, expectation.faults))
      faultSets.push_back(expectation.faults);
  std::vector<Replay> replays;
  for (TargetOptions target : targetsFor(regression))
    for (const std::vector<std::string> &faults : faultSets) {
      if (target.kind->passOfFault)
        target.faults = faults;
      bool isUsers = target.kind->takesConfiguration
                         ? !choice.irees.empty()
                         : target.kind->takesTool && !choice.tools.empty();
      llvm::Expected<CaseRunner &> runner = runnerFor(target);
      if (!runner && isUsers)
        return runner.takeError();
      if (!runner) {
        replays.push_back({.message = toString(runner.takeError())});
        continue;
      }
      runner->setLimit(std::min(regression.timeout.value_or(choice.passLimit),
                                choice.passLimit));
      replays.push_back(replayOn(*runner, regression, faults, makeInputs));
      runner->setLimit(choice.passLimit);
    }
  return replays;
}

} // namespace shapefuzz
