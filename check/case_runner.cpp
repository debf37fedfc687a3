#include "check/case_runner.h"

#include "check/baseline.h"
#include "check/changes.h"
#include "check/resources.h"
#include "check/screener.h"
#include "core/time_sheet.h"
#include <filesystem>

namespace shapefuzz {

using llvm::StringRef;
using std::chrono::seconds;

llvm::Expected<CaseRunner> CaseRunner::create(TargetOptions chosen,
                                              seconds passLimit) {
  CaseRunner runner(std::move(chosen), passLimit);
  TargetOptions &options = runner.options;
  auto answer = runner.ask<TargetDescription>(
      [&](const Workbench &bench) -> llvm::Expected<TargetDescription> {
        if (llvm::Error error = bench.target.tryOut())
          return error;
        TargetDescription description = bench.target.describe();
        if (llvm::Error error =
                chooseCaseSpace(bench.target, description.space, options)
                    .moveInto(description.space))
          return error;
        return description;
      });
  if (!answer)
    return answer.takeError();
  TargetDescription &found = *answer;
  runner.tool = std::move(found.passTool);
  runner.caseSpace = std::move(found.space);
  runner.devices = std::move(found.devices);
  // Sanitized tools reserve far more memory than they use.
  runner.limitsMemory =
      !LLVM_ADDRESS_SANITIZER_BUILD && !options.kind->takesTool;
  Setup &setup = runner.chosenSetup;
  setup = {.target = options.kind->name.str(),
           .compiler = found.compiler,
           .blameRevision = options.kind->blameRevision};
  if (!options.kind->takesConfiguration && !runner.devices.empty()) {
    // Every later worker takes the device that this one named.
    const auto &[backend, device] = *runner.devices.begin();
    options.backend = backend;
    options.device =
        device.isEmulator ? DeviceChoice::Emulator : DeviceChoice::Hip;
    setup.chip = toString(backend);
    setup.device = device.name;
  }
  setup.flags = flagsFor(options);
  return runner;
}

llvm::Error CaseRunner::setBaseline(const std::string &path) {
  if (options.kind->isLinked())
    return llvm::createStringError(
        "--baseline needs --target opt or --target iree");
  if (path.empty())
    return llvm::createStringError("--baseline is empty");
  TargetOptions earlier = options;
  if (options.kind->takesTool)
    earlier.tool = path;
  else
    earlier.iree = std::filesystem::absolute(path);
  llvm::Expected<CaseRunner> runner = create(earlier, passLimit);
  if (!runner)
    return llvm::createStringError("--baseline: " +
                                   toString(runner.takeError()));
  baselineRunner = std::make_unique<CaseRunner>(std::move(*runner));
  baselineRunner->triesVariants = false;
  return llvm::Error::success();
}

void CaseRunner::setToolFlags(const std::vector<std::string> &flags) {
  options.toolFlags = flags;
  chosenSetup.flags = flagsFor(options);
  if (baselineRunner)
    baselineRunner->setToolFlags(flags);
}

Setup CaseRunner::setupFor(const Case &tested) const {
  const std::optional<Configuration> &configuration =
      tested.schedule.configuration;
  if (!configuration)
    return chosenSetup;
  TargetOptions pinned = options;
  pinned.backend = configuration->backend;
  pinned.ireeFlags = configuration->flags;
  pinned.lowering = configuration->lowering;
  Setup setup = chosenSetup;
  setup.flags = flagsFor(pinned);
  setup.chip = toString(configuration->backend);
  setup.device.reset();
  if (auto device = devices.find(configuration->backend);
      device != devices.end() && configuration->depth == Depth::Module)
    setup.device = device->second.name;
  return setup;
}

bool CaseRunner::emulatesModule(const Case &tested) const {
  const std::optional<Configuration> &configuration =
      tested.schedule.configuration;
  if (!configuration || configuration->depth != Depth::Module)
    return false;
  auto device = devices.find(configuration->backend);
  return device != devices.end() && device->second.isEmulator;
}

Report CaseRunner::reportOf(Case tested, Judgement judgement) const {
  Setup setup = setupFor(tested);
  if (judgement.device)
    setup.device = judgement.device;
  return {std::move(tested), std::move(judgement), std::move(setup)};
}

Case CaseRunner::withRuns(Case tested, InputMaker makeInputs) {
  using Runs = std::vector<Inputs>;
  if (tested.runs.empty())
    llvm::consumeError(
        ask<Runs>([&](const Workbench &bench) -> llvm::Expected<Runs> {
          llvm::Expected<Ir> input = bench.target.import(tested);
          if (!input)
            return input.takeError();
          mlir::func::FuncOp function = functionIn(*input, tested.function);
          return function ? makeInputs(function, /*seed=*/0, space().level,
                                       tested.schedule)
                          : Runs();
        }).moveInto(tested.runs));
  return tested;
}

Verdict CaseRunner::recheck(const Case &tested) {
  return regressionVerdictOf(
      Screener(*this, screeningLimit(passLimit)).check(tested));
}

Outcome CaseRunner::check(const Case &tested, const Outcome &screening) {
  Timed timed(Work::Confirming);
  std::optional<size_t> isolatedStep = screening.stepToIsolate;
  CheckOptions how{.isolatedStep = isolatedStep};
  if (screening.judgement.hardware)
    how.hardwareFailure = screening.judgement;
  Outcome outcome = checkFresh(options, tested, how);
  Judgement &judgement = outcome.judgement;
  if (judgement.verdict == Verdict::ToolError && !judgement.inputs &&
      !tested.runs.empty())
    judgement.inputs = tested.runs.front();
  if (baselineRunner && judgement.verdict == Verdict::Unsupported &&
      !judgement.nothingRan && OutputComparer(*this).isSame(tested)) {
    judgement.verdict = Verdict::Pass;
    judgement.message.insert(0,
                             "the output is the baseline's, though no oracle "
                             "judged it: ");
  }
  if (!isFinding(judgement.verdict))
    return outcome;
  if (llvm::Error error = checkResources(!options.kind->isLinked(), judgement))
    return {judgementOf(std::move(error)), outcome.measurements};
  // Any defined run will do to show a crash again, but one must be known.
  if (!judgement.inputs && judgement.verdict != Verdict::IndexMismatch &&
      !tested.runs.empty())
    judgement.inputs = tested.runs.front();
  if (judgement.hardware) {
    TargetOptions emulated = options;
    emulated.device = DeviceChoice::Emulator;
    judgement.hardware->emulator =
        checkFresh(emulated, tested, {.assignBlame = false, .prove = false})
            .judgement.verdict;
  }
  if (baselineRunner)
    judgement.baseline = tryOnBaseline(*this, tested, judgement);
  // Each try is a whole check, so the faults of the blamed pass go first.
  std::vector<std::string> faults = options.faults;
  std::ranges::partition(faults, [&](StringRef fault) {
    return judgement.blame &&
           judgement.blame->pass == options.kind->passOfFault(fault);
  });
  for (const std::string &fault : faults) {
    TargetOptions without = options;
    std::erase(without.faults, fault);
    if (!failAlike(judgement,
                   checkFresh(without, tested, {.isolatedStep = isolatedStep})
                       .judgement)) {
      judgement.plantedFault = fault;
      break;
    }
  }
  return outcome;
}

Outcome CaseRunner::checkFresh(const TargetOptions &with, const Case &tested,
                               CheckOptions how) {
  how.judgesEveryPass = judgesEveryPass;
  how.triesVariants = triesVariants;
  how.triedFindings = triedFindings;
  how.triesSamples = triesSamples;
  how.onProgress = onProgress;
  Worker worker(with, *context, passLimit, limitsMemory,
                [&](const Workbench &bench, StringRef) {
                  return encode(checkCase(bench, tested, how));
                });
  llvm::Expected<std::string> answer = worker.ask();
  if (answer) {
    auto outcome = decode<Outcome>(*answer);
    return outcome.stepToIsolate
               ? checkFresh(with, tested,
                            {.isolatedStep = outcome.stepToIsolate})
               : outcome;
  }
  Judgement death = judgementOf(answer.takeError());
  std::optional<size_t> step = worker.fatalStep;
  if (step && !how.isolatedStep)
    return checkFresh(with, tested, {.isolatedStep = step});
  // The step only dies in a worker, after the earlier ones.
  if (step && isFinding(death.verdict) &&
      (!how.fate || step < how.isolatedStep))
    return checkFresh(with, tested, {.isolatedStep = step, .fate = death});
  // The snapshots may show where a kernel's fault came in.
  if (isFinding(death.verdict) && worker.diedOnHardware && !how.hardwareFailure)
    return checkFresh(with, tested, {.hardwareFailure = death});
  if (isFinding(death.verdict))
    death.blame = Blame{Stage::Runtime};
  return {death};
}

} // namespace shapefuzz
