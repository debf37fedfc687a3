#include "fuzz/workers/case_runner.h"

#include "core/time_sheet.h"
#include "core/whole_compiler.h"
#include "fuzz/check/compilation.h"
#include "fuzz/check/reference.h"
#include "fuzz/workers/messages.h"
#include "fuzz/workers/repeat_tracker.h"
#include "fuzz/workers/resources.h"
#include "generator/generator.h"
#include "passes/registration.h"
#include "reports/signature.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {

using llvm::StringRef;
using std::chrono::seconds;

namespace {

constexpr llvm::StringLiteral kDrawRequest = "draw ";

TargetProbe probe(Target &target, const TargetOptions &options) {
  TargetProbe answer{.compiler = target.compiler()};
  if (llvm::Error error =
          chooseCaseSpace(target, options).moveInto(answer.space))
    answer.error = toString(std::move(error));
  if (KernelLauncher *device = target.launcher()) {
    answer.device = device->name();
    answer.emulated = device->isEmulator();
  }
  if (WholeCompiler *compiler = target.wholeCompiler())
    for (const PipelineSpace &pipeline : answer.space.pipelines)
      for (Backend backend :
           pipeline.configurations.value_or(ConfigurationSpace{}).backends)
        if (!answer.devices.contains(backend))
          answer.devices[backend] = compiler->deviceName(backend);
  return answer;
}

llvm::Expected<Case> generate(const Workbench &bench, const CaseSpace &space,
                              StringRef bytes, Recipe *recorded = nullptr) {
  bench.watchdog.enter(Phase::Generating);
  Timed timed(Work::Generating);
  return generateCase(llvm::arrayRefFromStringRef(bytes), space, bench.context,
                      recorded);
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

/// The program that a step is given, and the command that runs the step.
Judgement evidenceBefore(const Workbench &bench, const Case &tested,
                         size_t step) {
  std::optional<Program> program =
      llvm::expectedToOptional(parseProgram(tested.program, bench.context));
  if (!program)
    return {};
  Schedule earlier = tested.schedule;
  earlier.steps.resize(step);
  return {.before = printProgram(
              compile(bench, **program, earlier, std::nullopt).last()),
          .passCommand = bench.target.commandFor(tested.schedule.steps[step])};
}

std::string failedPass(const Outcome &screening, const Schedule &schedule) {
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

} // namespace

CaseRunner::CaseRunner(TargetOptions options, seconds passLimit)
    : options(std::move(options)), passLimit(passLimit),
      context(createContext()), repeats(std::make_shared<RepeatTracker>()) {
  registerPasses();
}

llvm::Expected<CaseRunner> CaseRunner::create(TargetOptions chosen,
                                              seconds passLimit) {
  CaseRunner runner(std::move(chosen), passLimit);
  TargetOptions &options = runner.options;
  auto answer = Worker(options, *runner.context, passLimit,
                       [&](const Workbench &bench, StringRef) {
                         return encode(probe(bench.target, options));
                       })
                    .ask();
  if (!answer)
    return answer.takeError();
  auto found = decode<TargetProbe>(*answer);
  if (found.error)
    return llvm::createStringError(*found.error);

  runner.caseSpace = std::move(found.space);
  runner.devices = std::move(found.devices);
  runner.chosenSetup = {.target = toString(options.kind).str(),
                        .compiler = found.compiler,
                        .device = found.device};
  if (found.device) {
    // Every later worker takes the device that this one named.
    options.device =
        found.emulated ? DeviceChoice::Emulator : DeviceChoice::Hip;
    runner.chosenSetup.chip = toString(options.chip);
  }
  runner.chosenSetup.flags = flagsFor(options);
  return runner;
}

Setup CaseRunner::setupFor(const Case &tested) const {
  const std::optional<Configuration> &configuration =
      tested.schedule.configuration;
  if (!configuration)
    return chosenSetup;
  TargetOptions pinned = options;
  pinned.backend = configuration->backend;
  pinned.ireeFlags = configuration->flags;
  Setup setup = chosenSetup;
  setup.flags = flagsFor(pinned);
  setup.chip = toString(configuration->backend);
  setup.device.reset();
  if (auto device = devices.find(configuration->backend);
      device != devices.end() && configuration->depth == Depth::Module)
    setup.device = device->second;
  return setup;
}

llvm::Expected<std::string> CaseRunner::askForText(TextJob job) {
  constexpr char kDone = '+';
  constexpr char kRefused = '-';
  constexpr char kJudged = '!';
  llvm::Expected<std::string> answer =
      Worker(options, *context, passLimit,
             [&](const Workbench &bench, StringRef) {
               llvm::Expected<std::string> text = job(bench);
               if (text)
                 return kDone + *text;
               if (text.errorIsA<VerdictError>())
                 return kJudged + encode(judgementOf(text.takeError()));
               return kRefused + toString(text.takeError());
             })
          .ask();
  if (!answer)
    return answer.takeError();
  std::string rest = answer->substr(1);
  if (answer->front() == kRefused)
    return llvm::createStringError(rest);
  if (answer->front() == kDone)
    return rest;
  auto judgement = decode<Judgement>(rest);
  return makeError(judgement.verdict, judgement.message);
}

llvm::Expected<std::string> CaseRunner::toGenericForm(StringRef text) {
  return askForText([&](const Workbench &bench) {
    return bench.target.toGenericForm(text, passLimit);
  });
}

llvm::Expected<std::string> CaseRunner::toInterpretableForm(StringRef text) {
  return askForText([&](const Workbench &bench) -> llvm::Expected<std::string> {
    if (WholeCompiler *compiler = bench.target.wholeCompiler())
      return compiler->toInterpretableForm(text, bench.context);
    return bench.target.toGenericForm(text, passLimit);
  });
}

Outcome CaseRunner::check(const Case &tested) {
  return investigate(tested, std::nullopt);
}

Verdict CaseRunner::recheck(const Case &tested) {
  llvm::Expected<std::string> answer =
      Worker(options, *context, screeningLimit(passLimit),
             [&](const Workbench &bench, StringRef) {
               return encode(checkCase(bench, tested, {.assignBlame = false}));
             })
          .ask();
  if (!answer)
    return takeVerdict(answer.takeError()).verdict;
  return regressionVerdictOf(decode<Outcome>(*answer).judgement);
}

FuzzedCase CaseRunner::fuzz(StringRef bytes, bool mayAvoid) {
  FuzzedCase drawn = draw(bytes);
  if (!drawn.tested)
    return confirm(bytes, drawn.outcome);
  Traits traits = traitsOf(*drawn.tested);
  if (mayAvoid && repeats->shouldAvoid(traits, llvm::xxh3_64bits(bytes)))
    return {.handling = Handling::Avoided};
  FuzzedCase fuzzed = examine(bytes, *drawn.tested, traits);
  fuzzed.recipe = std::move(drawn.recipe);
  fuzzed.isSeed = drawn.isSeed;
  fuzzed.isWorthMutating = !fuzzed.tested && parents.admits(fuzzed.outcome);
  return fuzzed;
}

FuzzedCase CaseRunner::examine(StringRef bytes, const Case &drawn,
                               const Traits &traits) {
  FuzzedCase fuzzed;
  Outcome screening = screen();
  std::optional<size_t> failedStep = screening.stepToIsolate;
  std::string hint = hintOf(screening, drawn.schedule);
  if (screening.judgement.verdict == Verdict::Pass) {
    fuzzed = {std::move(screening)};
  } else if (screening.judgement.nothingRan) {
    // A refusal leaves the worker sound, and needs no inputs to show.
    fuzzed = {std::move(screening), drawn};
  } else if (const Judgement *repeated = repeats->recognise(traits, hint)) {
    // A step that died or left invalid IR may have corrupted the worker.
    if (screening.stepToIsolate)
      screener.reset();
    fuzzed = regenerate(bytes);
    if (fuzzed.tested) {
      fuzzed.outcome.judgement = *repeated;
      fuzzed.handling = Handling::Recognised;
    }
  } else {
    fuzzed = confirm(bytes, screening);
    fuzzed.outcome.features = std::move(screening.features);
    fuzzed.outcome.measurements.patterns =
        std::move(screening.measurements.patterns);
    repeats->learnHint(hint, fuzzed.outcome.judgement);
  }
  if (fuzzed.handling == Handling::Recognised && failedStep)
    countSteps(drawn.schedule, std::vector(*failedStep + 1, StepEnd::Failed),
               fuzzed.outcome.measurements.passes);
  repeats->add(traits, fuzzed.outcome.judgement);
  return fuzzed;
}

/// The screener keeps the case, and answers with all of it but its inputs.
FuzzedCase CaseRunner::draw(StringRef bytes) {
  if (!screener || ++screened == kCasesPerContext) {
    screened = 0;
    Case drawn;
    screener = std::make_unique<Worker>(
        options, *context, screeningLimit(passLimit),
        [&](const Workbench &bench, StringRef request) {
          if (!request.consume_front(kDrawRequest))
            return encode(checkCase(
                bench, drawn, {.assignBlame = false, .givesFeedback = true}));
          Recipe recorded;
          if (llvm::Error error = generate(bench, caseSpace, request, &recorded)
                                      .moveInto(drawn))
            return encode(FuzzedCase{{judgementOf(std::move(error))}});
          return encode(FuzzedCase{.tested = Case{.program = drawn.program,
                                                  .function = drawn.function,
                                                  .schedule = drawn.schedule},
                                   .recipe = encodeRecipe(recorded),
                                   .isSeed = recorded.isAsGiven});
        });
  }
  llvm::Expected<std::string> answer =
      screener->ask((kDrawRequest + bytes).str());
  return answer ? decode<FuzzedCase>(*answer)
                : FuzzedCase{{judgementOf(answer.takeError())}};
}

Outcome CaseRunner::screen() {
  llvm::Expected<std::string> answer = screener->ask();
  if (answer)
    return decode<Outcome>(*answer);
  return {.judgement = judgementOf(answer.takeError()),
          .stepToIsolate = screener->fatalStep()};
}

FuzzedCase CaseRunner::confirm(StringRef bytes, const Outcome &screening) {
  // Whatever went wrong may have corrupted the worker's memory.
  screener.reset();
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
  fuzzed.outcome = investigate(*fuzzed.tested, screening.stepToIsolate);
  if (!slowPass.empty() && fuzzed.outcome.judgement.verdict == Verdict::Hang)
    knownHangs[slowPass] = fuzzed.outcome.judgement;
  if (!fuzzed.outcome.unknownName.empty())
    caseSpace.unknownNames.push_back(fuzzed.outcome.unknownName);
  return fuzzed;
}

FuzzedCase CaseRunner::regenerate(StringRef bytes) {
  Timed timed(Work::Confirming);
  auto answer =
      Worker(
          options, *context, passLimit,
          [&](const Workbench &bench, StringRef) {
            FuzzedCase fuzzed;
            if (llvm::Error error =
                    generate(bench, caseSpace, bytes).moveInto(fuzzed.tested))
              fuzzed.outcome.judgement = judgementOf(std::move(error));
            else
              fuzzed.outcome.measurements.ops =
                  opsOf(*fuzzed.tested, bench.context);
            return encode(fuzzed);
          })
          .ask();
  return answer ? decode<FuzzedCase>(*answer)
                : FuzzedCase{{judgementOf(answer.takeError())}};
}

Outcome CaseRunner::investigate(const Case &tested,
                                std::optional<size_t> isolatedStep) {
  Timed timed(Work::Confirming);
  Outcome outcome = checkFresh(options, tested, isolatedStep);
  Judgement &judgement = outcome.judgement;
  if (judgement.verdict == Verdict::ToolError && !judgement.inputs &&
      !tested.runs.empty())
    judgement.inputs = tested.runs.front();
  if (!isFinding(judgement.verdict))
    return outcome;
  if (llvm::Error error = checkResources(options.kind, judgement))
    return {judgementOf(std::move(error)), outcome.measurements};
  // Any defined run will do to show a crash again, but one must be known.
  if (!judgement.inputs && judgement.verdict != Verdict::IndexMismatch &&
      !tested.runs.empty())
    judgement.inputs = tested.runs.front();
  // Each try is a whole check, so the faults of the blamed pass go first.
  std::vector<Fault> faults = options.faults;
  std::ranges::partition(faults, [&](Fault fault) {
    return judgement.blame && judgement.blame->pass == guiltyPass(fault);
  });
  for (Fault fault : faults) {
    TargetOptions without = options;
    std::erase(without.faults, fault);
    if (signatureOf(checkFresh(without, tested, isolatedStep).judgement) !=
        signatureOf(judgement)) {
      judgement.plantedFault = toString(fault);
      break;
    }
  }
  return outcome;
}

Outcome CaseRunner::checkFresh(const TargetOptions &with, const Case &tested,
                               std::optional<size_t> isolatedStep) {
  Worker worker(
      with, *context, passLimit, [&](const Workbench &bench, StringRef) {
        return encode(checkCase(bench, tested, {.isolatedStep = isolatedStep}));
      });
  llvm::Expected<std::string> answer = worker.ask();
  if (answer) {
    auto outcome = decode<Outcome>(*answer);
    return outcome.stepToIsolate
               ? checkFresh(with, tested, outcome.stepToIsolate)
               : outcome;
  }
  Judgement judgement = judgementOf(answer.takeError());
  std::optional<size_t> step = worker.fatalStep();
  if (step && !isolatedStep)
    return checkFresh(with, tested, step);
  // The step only dies after the earlier ones, or the device took the worker.
  if (isFinding(judgement.verdict))
    judgement.blame = step ? Blame{.pass = tested.schedule.steps[*step].pass}
                           : Blame{Stage::Runtime};
  if (isFinding(judgement.verdict) && step)
    if (auto evidence = llvm::expectedToOptional(
            Worker(with, *context, passLimit,
                   [&](const Workbench &bench, StringRef) {
                     return encode(evidenceBefore(bench, tested, *step));
                   })
                .ask())) {
      auto found = decode<Judgement>(*evidence);
      judgement.before = std::move(found.before);
      judgement.passCommand = std::move(found.passCommand);
    }
  return {judgement};
}

} // namespace shapefuzz
