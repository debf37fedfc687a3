#include "check/baseline.h"

#include "check/damage.h"

namespace shapefuzz {

namespace {

bool showsSameBug(const Judgement &finding, const Judgement &old) {
  if (!isFinding(old.verdict) || finding.blame->pass != old.blame->pass)
    return false;
  // Two builds die in other words, and damage need not end in a death.
  if (finding.verdict == Verdict::Crash || old.verdict == Verdict::Crash)
    return mayBeDamage(finding.verdict) && mayBeDamage(old.verdict);
  // A whole pass has room for many miscompiles.
  return failAlike(finding, old) &&
         (!isMiscompile(finding.verdict) || finding.blame->pattern ||
          finding.difference == old.difference);
}

/// A harmless change to one pass can lead a later one into an old bug.
bool guiltyPassAloneFails(CaseRunner &baseline, const Case &tested,
                          const Judgement &finding) {
  if (tested.schedule.steps.size() < 2 || finding.before.empty())
    return false;
  return llvm::any_of(tested.schedule.steps, [&](const Step &step) {
    Case alone{finding.before, tested.function, runsShowing(finding),
               Schedule{"", {step}}};
    return step.pass == finding.blame->pass &&
           showsSameBug(finding, baseline.check(alone).judgement);
  });
}

} // namespace

std::vector<uint64_t>
OutputComparer::Side::identify(const Case &tested,
                               llvm::ArrayRef<std::string> programs) {
  using Hashes = std::vector<uint64_t>;
  using Request = std::pair<Case, std::vector<std::string>>;
  auto job = [](const Workbench &bench, llvm::StringRef request) {
    auto [one, many] = decode<Request>(request);
    if (!many.empty())
      return encode(
          bench.target.identifyEach(many, one.schedule, bench.passLimit));
    std::optional<Ir> input =
        llvm::expectedToOptional(bench.target.import(one));
    std::optional<uint64_t> hash =
        input ? bench.target.identify(
                    {*input, one.schedule, bench.passLimit, one.function})
              : std::nullopt;
    return encode(hash ? Hashes{*hash} : Hashes());
  };
  if (!worker || ++asked % kCasesPerContext == 0)
    worker = runner->startWorker(screeningLimit(runner->limit()), job);
  if (auto answer = llvm::expectedToOptional(
          worker->ask(encode(Request{tested, programs.vec()}))))
    return decode<Hashes>(*answer);
  worker.reset();
  return {};
}

bool OutputComparer::isSame(const Case &tested) {
  std::vector<uint64_t> output = sides.front().identify(tested);
  return !output.empty() && output == sides.back().identify(tested);
}

std::optional<size_t>
OutputComparer::findDifferent(llvm::ArrayRef<std::string> programs,
                              const Schedule &schedule) {
  Case passes{.schedule = schedule};
  std::vector<uint64_t> outputs = sides.front().identify(passes, programs);
  std::vector<uint64_t> earlier = sides.back().identify(passes, programs);
  if (outputs == earlier)
    return std::nullopt;
  if (outputs.size() == earlier.size())
    return std::ranges::mismatch(outputs, earlier).in1 - outputs.begin();
  // One of them died, of some program.
  size_t half = programs.size() / 2;
  if (half == 0)
    return 0;
  if (std::optional<size_t> index =
          findDifferent(programs.take_front(half), schedule))
    return index;
  std::optional<size_t> index =
      findDifferent(programs.drop_front(half), schedule);
  return index ? std::optional(half + *index) : std::nullopt;
}

OnBaseline tryOnBaseline(CaseRunner &runner, const Case &tested,
                         const Judgement &finding) {
  if (tested.schedule.configuration && OutputComparer(runner).isSame(tested))
    return OnBaseline::Fails;
  CaseRunner &baseline = *runner.baseline();
  baseline.triesSamples = runner.triesSamples;
  Judgement old = baseline.check(tested).judgement;
  if (showsSameBug(finding, old) ||
      guiltyPassAloneFails(baseline, tested, finding))
    return OnBaseline::Fails;
  for (unsigned tries = 1;
       mayBeDamage(finding.verdict) && tries < kTriesForDamage; ++tries)
    if (showsSameBug(finding, baseline.check(tested).judgement))
      return OnBaseline::Fails;
  return regressionVerdictOf(old) == Verdict::Pass ? OnBaseline::Passes
                                                   : OnBaseline::Unknown;
}

} // namespace shapefuzz
