#include "fuzz/workers/case_runner.h"

#include "fuzz/check/reference.h"
#include "fuzz/workers/messages.h"
#include "generator/generator.h"
#include "passes/registration.h"
#include "reports/signature.h"

namespace shapefuzz {

using llvm::StringRef;
using std::chrono::seconds;

namespace {

/// An MLIRContext never frees a type or an attribute, code objects included.
constexpr unsigned kCasesPerWorker = 500;

TargetProbe probe(Target &target, const TargetOptions &options) {
  TargetProbe answer{.compiler = target.compiler()};
  if (llvm::Error error =
          chooseCaseSpace(target, options).moveInto(answer.space))
    answer.error = toString(std::move(error));
  if (KernelLauncher *device = target.launcher()) {
    answer.device = device->name();
    answer.emulated = device->isEmulator();
  }
  return answer;
}

llvm::Expected<Case> generate(const Workbench &bench, const CaseSpace &space,
                              StringRef bytes) {
  bench.watchdog.enter(Phase::Generating);
  return generateCase(llvm::arrayRefFromStringRef(bytes), space, bench.context);
}

} // namespace

CaseRunner::CaseRunner(TargetOptions options, seconds passLimit)
    : options(std::move(options)), passLimit(passLimit),
      context(createContext()) {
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

llvm::Expected<std::string> CaseRunner::toGenericForm(StringRef text) {
  constexpr char kRead = '+';
  constexpr char kRefused = '-';
  llvm::Expected<std::string> answer =
      Worker(options, *context, passLimit,
             [&](const Workbench &bench, StringRef) {
               llvm::Expected<std::string> generic =
                   bench.target.toGenericForm(text, passLimit);
               return generic ? kRead + *generic
                              : kRefused + toString(generic.takeError());
             })
          .ask();
  if (!answer)
    return answer.takeError();
  if (answer->front() == kRefused)
    return llvm::createStringError(answer->substr(1));
  return answer->substr(1);
}

Outcome CaseRunner::check(const Case &tested) {
  return investigate(tested, std::nullopt);
}

FuzzedCase CaseRunner::fuzz(StringRef bytes) {
  llvm::Expected<Outcome> first = screen(bytes);
  if (first && first->judgement.verdict == Verdict::Pass)
    return {std::move(*first)};
  std::optional<size_t> isolatedStep =
      first ? first->stepToIsolate : screener->fatalStep();
  Verdict suspected =
      first ? first->judgement.verdict : takeVerdict(first.takeError()).verdict;
  // Whatever went wrong may have corrupted the worker's memory.
  screener.reset();

  FuzzedCase fuzzed = regenerate(bytes);
  if (!fuzzed.tested)
    return fuzzed;
  std::string slowPass;
  if (suspected == Verdict::Hang && isolatedStep)
    slowPass = fuzzed.tested->schedule.steps[*isolatedStep].pass;
  if (auto known = knownHangs.find(slowPass); known != knownHangs.end()) {
    fuzzed.outcome.judgement = known->second;
    return fuzzed;
  }
  fuzzed.outcome = investigate(*fuzzed.tested, isolatedStep);
  if (!slowPass.empty() && fuzzed.outcome.judgement.verdict == Verdict::Hang)
    knownHangs[slowPass] = fuzzed.outcome.judgement;
  if (!fuzzed.outcome.unknownName.empty())
    caseSpace.unknownNames.push_back(fuzzed.outcome.unknownName);
  return fuzzed;
}

llvm::Expected<Outcome> CaseRunner::screen(StringRef bytes) {
  if (!screener || ++screened == kCasesPerWorker) {
    screened = 0;
    screener = std::make_unique<Worker>(
        options, *context, screeningLimit(passLimit),
        [&](const Workbench &bench, StringRef request) {
          llvm::Expected<Case> tested = generate(bench, caseSpace, request);
          return encode(tested
                            ? checkCase(bench, *tested, {.assignBlame = false})
                            : Outcome{judgementOf(tested.takeError())});
        });
  }
  llvm::Expected<std::string> answer = screener->ask(bytes);
  if (!answer)
    return answer.takeError();
  return decode<Outcome>(*answer);
}

FuzzedCase CaseRunner::regenerate(StringRef bytes) {
  auto answer =
      Worker(
          options, *context, passLimit,
          [&](const Workbench &bench, StringRef) {
            FuzzedCase fuzzed;
            if (llvm::Error error =
                    generate(bench, caseSpace, bytes).moveInto(fuzzed.tested))
              fuzzed.outcome.judgement = judgementOf(std::move(error));
            return encode(fuzzed);
          })
          .ask();
  return answer ? decode<FuzzedCase>(*answer)
                : FuzzedCase{{judgementOf(answer.takeError())}};
}

Outcome CaseRunner::investigate(const Case &tested,
                                std::optional<size_t> isolatedStep) {
  Outcome outcome = checkFresh(options, tested, isolatedStep);
  Judgement &judgement = outcome.judgement;
  if (!isFinding(judgement.verdict))
    return outcome;
  // Any defined run will do to show a crash again, but one must be known.
  if (!judgement.inputs && judgement.verdict != Verdict::IndexMismatch &&
      !tested.runs.empty())
    judgement.inputs = tested.runs.front();
  for (Fault fault : options.faults) {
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
  return {judgement};
}

} // namespace shapefuzz
