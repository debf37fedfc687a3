#include "fuzz/feedback/case_fuzzer.h"

#include "check/changes.h"
#include "core/time_sheet.h"
#include "fuzz/feedback/foreign_seeds.h"
#include "generator/generator.h"
#include "triage/signature.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

constexpr llvm::StringLiteral kDrawRequest = "draw ";
constexpr llvm::StringLiteral kExpectRequest = "expect ";
constexpr llvm::StringLiteral kStopRequest = "stop before LLVM";
/// The first few modules of a worker run on the emulator, and then one in
/// `kRunOneIn`. Nearly all of IREE's faults show in its own IR.
constexpr uint64_t kFirstModules = 8;
constexpr uint64_t kRunOneIn = 4;
constexpr size_t kBatchSize = 48;
/// Where cases cannot be compiled together, this many are left out for each
/// that is run although it promises no change.
constexpr uint64_t kUnpromisingOneIn = 40;

llvm::Expected<Case> generate(const Workbench &bench, const CaseSpace &space,
                              StringRef bytes, Recipe *recorded = nullptr) {
  enterPhase(Phase::Generating);
  Timed timed(Work::Generating);
  if (std::optional<Recipe> recipe = decodeRecipe(bytes);
      recipe && hasForeignSeed(*recipe, bench)) {
    if (recorded)
      *recorded = *recipe;
    return drawForeignCase(*recipe, space, bench);
  }
  return generateCase(llvm::arrayRefFromStringRef(bytes), space, bench.context,
                      recorded);
}

/// The screener keeps the case, and answers with all of it but its inputs.
FuzzedCase drawInto(Case &drawn, const Workbench &bench, const CaseSpace &space,
                    StringRef bytes) {
  Recipe recorded;
  if (llvm::Error error =
          generate(bench, space, bytes, &recorded).moveInto(drawn))
    return {{judgementOf(std::move(error))}};
  return {.tested = Case{.program = drawn.program,
                         .function = drawn.function,
                         .schedule = drawn.schedule},
          .recipe = encodeRecipe(recorded),
          .isSeed = recorded.isAsGiven};
}

void announce(const Workbench &bench, const CaseSpace &space,
              llvm::ArrayRef<std::string> upcoming) {
  std::vector<Case> cases;
  for (StringRef bytes : upcoming)
    if (std::optional<Case> tested =
            llvm::expectedToOptional(generate(bench, space, bytes)))
      cases.push_back(std::move(*tested));
  bench.target.expect(cases, bench.passLimit);
}

uint64_t opsOf(const Case &tested, mlir::MLIRContext &context) {
  uint64_t ops = 0;
  if (auto program =
          llvm::expectedToOptional(parseProgram(tested.program, context)))
    if (auto function =
            llvm::expectedToOptional(findFunction(**program, tested.function)))
      function->getBody().walk([&](mlir::Operation *) { ++ops; });
  return ops;
}

std::string failedPass(const Outcome &screening, const Schedule &schedule) {
  if (const auto &blame = screening.judgement.blame; blame && blame->pass)
    return *blame->pass;
  std::optional<size_t> step = screening.stepToIsolate;
  return step && *step < schedule.steps.size() ? schedule.steps[*step].pass
                                               : "";
}

/// What screening alone says about a failure. It is empty where that is too
/// little to know the failure by.
std::string hintOf(const Outcome &screening, const Schedule &schedule) {
  const Judgement &judgement = screening.judgement;
  if (judgement.verdict != Verdict::InvalidIr &&
      !symptomOf(judgement).needsNoCulprit())
    return "";
  return failedPass(screening, schedule) + " " + signatureOf(judgement);
}

/// A test of one of IREE's passes holds IR from the middle of a pipeline, and
/// so does each mutant of it.
bool isFromMidPipeline(StringRef bytes) {
  std::optional<Recipe> recipe = decodeRecipe(bytes);
  return recipe && recipe->base &&
         StringRef(recipe->base->passes).contains("iree-");
}

} // namespace

FuzzedCase CaseFuzzer::fuzz(StringRef bytes, bool mayAvoid) {
  FuzzedCase drawn = draw(bytes);
  if (!drawn.tested) {
    screener.reset();
    return confirm(bytes, drawn.outcome);
  }
  FuzzedCase fuzzed = weigh(bytes, *drawn.tested, mayAvoid);
  if (fuzzed.handling == Handling::Avoided)
    return fuzzed;
  fuzzed.recipe = std::move(drawn.recipe);
  fuzzed.isSeed = drawn.isSeed;
  if (Judgement &judgement = fuzzed.outcome.judgement;
      judgement.verdict == Verdict::CompileFailure &&
      drawn.tested->schedule.configuration && isFromMidPipeline(fuzzed.recipe))
    judgement = {Verdict::Unsupported,
                 "a whole compile refuses this test of other passes"};
  fuzzed.isWorthMutating = fuzzed.handling == Handling::Checked &&
                           !fuzzed.tested && parents.admits(fuzzed.outcome);
  return fuzzed;
}

/// Examines the case if it is worth that.
FuzzedCase CaseFuzzer::weigh(StringRef bytes, const Case &drawn,
                             bool mayAvoid) {
  uint64_t dice = llvm::xxh3_64bits(bytes);
  if (!comparer) {
    Traits traits = traitsOf(drawn);
    return mayAvoid && repeats.shouldAvoid(traits, dice)
               ? FuzzedCase{.handling = Handling::Avoided}
               : examine(bytes, drawn, traits);
  }
  Traits traits = detailedTraitsOf(drawn);
  if (mayAvoid && !changes.isPromising(traits)) {
    if (!drawn.schedule.steps.empty()) {
      if (std::optional<FuzzedCase> probed = probe(drawn))
        return *probed;
    } else if (changes.hasSeenChange() && dice % kUnpromisingOneIn != 0) {
      return {.handling = Handling::Avoided};
    }
  }
  FuzzedCase fuzzed = comparer->isSame(drawn)
                          ? FuzzedCase{.handling = Handling::SameAsBaseline}
                          : examine(bytes, drawn, traits);
  learnChange(traits, fuzzed);
  return fuzzed;
}

/// Starting a tool takes far longer than its passes do, so programs gather, and
/// then all take the schedule of the last. One that differs stands in for that
/// case. It gives nothing if none does.
std::optional<FuzzedCase> CaseFuzzer::probe(const Case &drawn) {
  std::vector<std::string> &batch = batches[drawn.schedule.steps.front().pass];
  batch.push_back(drawn.program);
  if (batch.size() < kBatchSize)
    return FuzzedCase{.handling = Handling::Avoided};
  std::vector<std::string> programs = std::exchange(batch, {});
  std::optional<size_t> index =
      comparer->findDifferent(programs, drawn.schedule);
  if (!index)
    return std::nullopt;
  Case tested = runner.withRuns(
      {.program = programs[*index], .schedule = drawn.schedule}, makeInputs);
  FuzzedCase fuzzed{runner.check(tested), tested};
  learnChange(detailedTraitsOf(tested), fuzzed);
  return fuzzed;
}

void CaseFuzzer::learnChange(const Traits &traits, const FuzzedCase &fuzzed) {
  const Judgement &judgement = fuzzed.outcome.judgement;
  changes.add(traits, fuzzed.handling == Handling::Checked &&
                          isConclusion(judgement.verdict) &&
                          !judgement.isOld());
}

FuzzedCase CaseFuzzer::examine(StringRef bytes, const Case &drawn,
                               const Traits &traits) {
  FuzzedCase fuzzed;
  Outcome screening = screen(drawn);
  std::optional<size_t> failedStep = screening.stepToIsolate;
  // A regression may look just like an old bug.
  std::string hint = comparer ? "" : hintOf(screening, drawn.schedule);
  if (screening.judgement.verdict == Verdict::Pass) {
    fuzzed = {std::move(screening)};
  } else if (screening.judgement.nothingRan) {
    // A refusal leaves the worker sound, and needs no inputs to show.
    fuzzed = {std::move(screening), drawn};
  } else if (const Judgement *repeated = repeats.recognise(traits, hint)) {
    if (screening.stepToIsolate)
      distrustScreener(drawn);
    fuzzed = regenerate(bytes);
    if (fuzzed.tested) {
      fuzzed.outcome.judgement = *repeated;
      fuzzed.handling = Handling::Recognised;
    }
  } else {
    distrustScreener(drawn);
    fuzzed = confirm(bytes, screening);
    fuzzed.outcome.features = std::move(screening.features);
    fuzzed.outcome.measurements.patterns =
        std::move(screening.measurements.patterns);
    repeats.learnHint(hint, fuzzed.outcome.judgement);
  }
  if (fuzzed.handling == Handling::Recognised && failedStep)
    countSteps(drawn.schedule, std::vector(*failedStep + 1, StepEnd::Failed),
               fuzzed.outcome.measurements.passes);
  repeats.add(traits, fuzzed.outcome.judgement);
  return fuzzed;
}

/// Whatever went wrong may have corrupted the worker's memory, unless the
/// passes ran in a tool.
void CaseFuzzer::distrustScreener(const Case &failed) {
  if (runner.passTool().empty() || failed.schedule.configuration)
    screener.reset();
}

llvm::Expected<std::string> CaseFuzzer::askScreener(StringRef request) {
  if (!screener || ++screened == kCasesPerContext) {
    screened = 0;
    Case drawn;
    screener = runner.startWorker(
        screeningLimit(runner.limit()),
        [&](const Workbench &bench, StringRef asked) {
          if (asked.consume_front(kDrawRequest))
            return encode(drawInto(drawn, bench, space, asked));
          if (asked.consume_front(kExpectRequest)) {
            announce(bench, space, decode<std::vector<std::string>>(asked));
            return std::string();
          }
          return encode(checkCase(bench, drawn,
                                  {.assignBlame = false,
                                   .givesFeedback = true,
                                   .stopsBeforeLlvm = asked == kStopRequest}));
        });
  }
  return screener->ask(request);
}

void CaseFuzzer::expect(const std::vector<std::string> &upcoming) {
  // The case that is to blame for a death will show by itself.
  if (llvm::errorToBool(
          askScreener(kExpectRequest.str() + encode(upcoming)).takeError()))
    screener.reset();
}

FuzzedCase CaseFuzzer::draw(StringRef bytes) {
  llvm::Expected<std::string> answer =
      askScreener((kDrawRequest + bytes).str());
  return answer ? decode<FuzzedCase>(*answer)
                : FuzzedCase{{judgementOf(answer.takeError())}};
}

Outcome CaseFuzzer::screen(const Case &drawn) {
  // A change against a baseline may lie anywhere.
  bool mayStop = !comparer && runner.emulatesModule(drawn);
  modules += mayStop;
  bool stops = mayStop && modules > kFirstModules && modules % kRunOneIn != 0;
  llvm::Expected<std::string> answer =
      screener->ask(stops ? StringRef(kStopRequest) : "");
  if (answer)
    return decode<Outcome>(*answer);
  Outcome death{.judgement = judgementOf(answer.takeError()),
                .stepToIsolate = screener->fatalStep};
  if (screener->diedOnHardware && isFinding(death.judgement.verdict))
    death.judgement.hardware = {.launches = 1, .failures = 1};
  screener.reset();
  return death;
}

FuzzedCase CaseFuzzer::confirm(StringRef bytes, const Outcome &screening) {
  FuzzedCase fuzzed = regenerate(bytes);
  if (!fuzzed.tested)
    return fuzzed;
  std::string slowPass;
  if (screening.judgement.verdict == Verdict::Hang)
    slowPass = failedPass(screening, fuzzed.tested->schedule);
  if (auto known = knownHangs.find(slowPass); known != knownHangs.end()) {
    fuzzed.outcome.judgement = known->second;
    fuzzed.handling = Handling::Recognised;
    return fuzzed;
  }
  fuzzed.outcome = runner.check(*fuzzed.tested, screening);
  const Judgement &judgement = fuzzed.outcome.judgement;
  if (!slowPass.empty() && judgement.verdict == Verdict::Hang)
    knownHangs[slowPass] = judgement;
  if (isMiscompile(judgement.verdict) && judgement.blame &&
      judgement.blame->pass)
    runner.triedFindings.insert(repeatKeyOf(judgement));
  if (!fuzzed.outcome.unknownName.empty()) {
    space.unknownNames.push_back(fuzzed.outcome.unknownName);
    screener.reset();
  }
  return fuzzed;
}

FuzzedCase CaseFuzzer::regenerate(StringRef bytes) {
  Timed timed(Work::Confirming);
  auto fuzzed = runner.ask<FuzzedCase>(
      [&](const Workbench &bench) -> llvm::Expected<FuzzedCase> {
        FuzzedCase made;
        if (llvm::Error error =
                generate(bench, space, bytes).moveInto(made.tested))
          return error;
        made.outcome.measurements.ops = opsOf(*made.tested, bench.context);
        return made;
      });
  return fuzzed ? *fuzzed : FuzzedCase{{judgementOf(fuzzed.takeError())}};
}

} // namespace shapefuzz
