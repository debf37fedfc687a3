#include "fuzz/check/checker.h"

#include "core/time_sheet.h"
#include "fuzz/check/blaming.h"
#include "fuzz/check/compilation.h"
#include "fuzz/check/reference.h"
#include "fuzz/check/schedule_promises.h"
#include "fuzz/check/text_checker.h"
#include "fuzz/check/whole/whole_checker.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "oracle/interpreter/interpreter.h"

#include "fuzz/check/malformed_ops.h"

#include <ctime>

namespace shapefuzz {

using namespace mlir;

namespace {

/// Whether a constant's data is missing, as `--mlir-elide-*` leaves it.
bool hasElidedData(StringRef text) {
  constexpr StringLiteral kUse = "dense_resource<";
  StringRef data = text.rsplit("dialect_resources:").second;
  for (StringRef rest = text; !(rest = rest.split(kUse).second).empty();)
    if (StringRef name = rest.split('>').first.trim('"');
        !data.contains((name + ":").str()) &&
        !data.contains((name + "\":").str()))
      return true;
  return false;
}

Judgement findingOf(const Counterexample &counterexample) {
  Judgement judgement{.verdict = Verdict::IndexMismatch,
                      .message = counterexample.str(),
                      .counterexample = counterexample.arguments,
                      .inputs = counterexample.inputs};
  if (!counterexample.output.empty())
    judgement.difference = {
        counterexample.output,
        {counterexample.index.begin(), counterexample.index.end()},
        counterexample.expected,
        counterexample.actual};
  return judgement;
}

void addFeedback(const Compilation &compilation, const Schedule &schedule,
                 FiredPatterns fired, uint64_t steps, Outcome &outcome) {
  // About what one pass, with the checks around it, spends on an op.
  constexpr uint64_t kStepsPerOp = 500;
  Timed timed(Work::Feedback);
  outcome.cost = (compilation.snapshots.size() + 1) *
                 (steps + kStepsPerOp * outcome.measurements.ops);
  outcome.measurements.patterns.assign(fired.names.begin(), fired.names.end());
  outcome.features = std::move(fired.features);
  for (auto [index, snapshot] : llvm::enumerate(compilation.snapshots))
    addFeaturesOf(compilation.before(index), *snapshot.program,
                  schedule.steps[snapshot.step].pass, outcome.features);
  removeRepeats(outcome.features);
}

/// Asks the oracles about a compilation, cheapest first.
class Examination {
public:
  Examination(const Workbench &bench, const Case &tested,
              const CheckOptions &options, const Compilation &compilation,
              Measurements &measurements)
      : bench(bench), tested(tested), options(options),
        compilation(compilation), measurements(measurements) {
    for (auto [index, snapshot] : llvm::enumerate(compilation.snapshots)) {
      promises.emplace_back(bench, tested.schedule.steps[snapshot.step],
                            compilation.before(index));
      changes.push_back(changesFunction(compilation.before(index),
                                        *snapshot.program, tested.function));
    }
  }

  /// Adds what became of each pass, once there is a judgement.
  void account(Judgement &judgement) const {
    countSteps(tested.schedule, compilation.ends, measurements.passes);
    judgement.declined = compilation.declined;
    judgement.changed = llvm::is_contained(changes, true);
    judgement.proved = judgement.verdict == Verdict::Pass && isAllProved();
    for (auto [index, snapshot] : llvm::enumerate(compilation.snapshots)) {
      PassCounts &counts =
          measurements.passes[tested.schedule.steps[snapshot.step].pass];
      counts.changed |= changes[index];
      counts.judged |=
          changes[index] && (index < concluded || proved.contains(index));
      counts.proved |= proved.contains(index);
    }
  }

  Judgement withReference(Reference &reference) {
    if (llvm::Error error = keepPromises(reference))
      return judgementOf(std::move(error));
    if (!bench.target.launcher() || compilation.failure) {
      Judgement interpreted = interpretSnapshots(reference);
      if (isFinding(interpreted.verdict))
        return interpreted;
      if (!compilation.failure)
        return orRefutation(interpreted);
      return judgeFailure(interpreted.verdict == Verdict::Pass ? &reference
                                                               : nullptr);
    }
    Judgement onDevice = runOnDevice(reference);
    if (onDevice.verdict == Verdict::Pass || isFinding(onDevice.verdict))
      concluded = compilation.snapshots.size();
    if (isFinding(onDevice.verdict))
      return options.assignBlame ? traceBack(reference, onDevice) : onDevice;
    // A device hides some undefined behaviour, such as a race among lanes that
    // happen to run in step.
    bench.watchdog.enter(Phase::Interpreting);
    if (ModuleOp lowest = lastInterpretable();
        lowest && isFinding(reference.judge(lowest).verdict))
      return interpretSnapshots(reference);
    return orRefutation(onDevice);
  }

  /// For a program that the interpreter cannot judge, for the reason `whyNot`.
  Judgement withoutReference(const std::string &whyNot) {
    Judgement judgement = orRefutation({Verdict::Unsupported, whyNot});
    if (isFinding(judgement.verdict))
      return judgement;
    if (compilation.failure)
      return judgeFailure(nullptr);
    if (!llvm::is_contained(changes, true))
      return {Verdict::Pass, kUnchanged};
    if (judgement.verdict != Verdict::Pass)
      judgement.message += ", and the prover cannot judge every pass";
    return judgement;
  }

private:
  bool isAllProved() const {
    return !proved.empty() && std::ssize(proved) == llvm::count(changes, true);
  }

  /// Drops the runs on which the schedule breaks a promise.
  llvm::Error keepPromises(Reference &reference) const {
    for (const SchedulePromises &ofStep : promises)
      if (llvm::Error error = reference.dropRuns([&](const Inputs &inputs) {
            return ofStep.brokenBy(tested.function, inputs);
          }))
        return error;
    return llvm::Error::success();
  }

  Judgement runOnDevice(const Reference &reference) {
    KernelLauncher *launcher = bench.target.launcher();
    measurements.runnable = !compilation.last().getOps<gpu::BinaryOp>().empty();
    bench.watchdog.enter(launcher->isEmulator() ? Phase::Emulating
                                                : Phase::OnHardware);
    Judgement judgement = reference.judge(compilation.last(), launcher);
    // Hardware has inexact instructions, such as RDNA3's WMMA, whose bound the
    // interpreter only knows from a form that has them.
    if (judgement.difference && !launcher->isEmulator()) {
      bench.watchdog.enter(Phase::Interpreting);
      judgement =
          reference.judge(compilation.last(), launcher, lastInterpretable());
    }
    measurements.onDevice =
        measurements.runnable &&
        (judgement.verdict == Verdict::Pass || isFinding(judgement.verdict));
    return judgement;
  }

  ModuleOp lastInterpretable() const {
    for (const Snapshot &snapshot : llvm::reverse(compilation.snapshots)) {
      ModuleOp program = *snapshot.program;
      auto function = lookupFunction(program, tested.function);
      if (function && program.getOps<gpu::BinaryOp>().empty() &&
          canInterpret(function))
        return program;
    }
    return nullptr;
  }

  /// The first finding, with its blame, or else the word on the last snapshot.
  /// Leaves `agreed` at the number of snapshots up to the last that was right.
  Judgement interpretSnapshots(const Reference &reference) {
    auto oracle = [&](ModuleOp program) { return reference.judge(program); };
    Judgement judgement{Verdict::Pass, kUnchanged};
    for (auto [index, snapshot] : llvm::enumerate(compilation.snapshots)) {
      bench.watchdog.enter(Phase::Interpreting);
      if (changes[index])
        judgement = oracle(*snapshot.program);
      if (judgement.verdict == Verdict::Pass)
        agreed = index + 1;
      if (judgement.verdict == Verdict::Pass || isFinding(judgement.verdict))
        concluded = std::max(concluded, index + 1);
      if (!isFinding(judgement.verdict))
        continue;
      if (agreed == index)
        blameSnapshot(index, oracle, judgement);
      else
        blameUnreadable(index, judgement);
      break;
    }
    return judgement;
  }

  /// Looks for the pass behind a failure on the device.
  Judgement traceBack(const Reference &reference, Judgement onDevice) {
    Judgement interpreted = interpretSnapshots(reference);
    if (!isFinding(interpreted.verdict)) {
      onDevice.emulatorOnly = bench.target.launcher()->isEmulator();
      blameUnreadable(compilation.snapshots.size() - 1, onDevice);
      return onDevice;
    }
    if (onDevice.verdict != Verdict::WrongResult) {
      interpreted.verdict = onDevice.verdict;
      interpreted.message =
          onDevice.message + "; in the interpreter: " + interpreted.message;
    }
    return interpreted;
  }

  /// `after` is snapshot `index`, or a form on the way to it.
  std::optional<Proof> proveStep(size_t index, ModuleOp after) {
    auto source = llvm::expectedToOptional(
        findFunction(compilation.before(index), tested.function));
    auto result =
        llvm::expectedToOptional(findFunction(after, tested.function));
    std::optional<Proof> proof = source && result
                                     ? bench.prover.proveStep(*source, *result)
                                     : std::nullopt;
    if (!proof || !proof->counterexample || promises[index].empty())
      return proof;
    // The prover does not know what the schedule has promised.
    const std::optional<Inputs> &inputs = proof->counterexample->inputs;
    return inputs && !promises[index].brokenBy(tested.function, *inputs)
               ? proof
               : Proof();
  }

  /// The first pass that the prover refutes, or else `otherwise`, unless that
  /// is `unsupported` and the prover shows every pass to be right.
  Judgement orRefutation(Judgement otherwise) {
    if (!options.prove)
      return otherwise;
    ProofCounts &counts = measurements.proofs;
    for (auto [index, snapshot] : llvm::enumerate(compilation.snapshots)) {
      if (!changes[index])
        continue;
      bench.watchdog.enter(Phase::Proving);
      std::clock_t start = std::clock();
      std::optional<Proof> proof = proveStep(index, *snapshot.program);
      counts.seconds +=
          static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
      if (!proof)
        continue;
      if (proof->verdict == ProofVerdict::Proved)
        proved.insert(index);
      if (proof->verdict != ProofVerdict::Refuted) {
        ++(proof->verdict == ProofVerdict::Proved ? counts.proved
                                                  : counts.unknown);
        continue;
      }
      ++counts.refuted;
      concluded = std::max(concluded, index + 1);
      Judgement finding = findingOf(*proof->counterexample);
      blameSnapshot(
          index,
          [&](ModuleOp program) -> Judgement {
            std::optional<Proof> partial = proveStep(index, program);
            if (!partial || partial->verdict == ProofVerdict::Unknown)
              return {Verdict::Unsupported};
            return partial->counterexample ? findingOf(*partial->counterexample)
                                           : Judgement{};
          },
          finding);
      return finding;
    }
    if (otherwise.verdict == Verdict::Unsupported && isAllProved())
      return {Verdict::Pass, "the prover showed each pass to be right"};
    return otherwise;
  }

  /// With `reference`, which the step's input satisfies, the blame may go to a
  /// miscompile within the step that led to the failure.
  Judgement judgeFailure(const Reference *reference) {
    auto [step, judgement] = *compilation.failure;
    // Only children call it, where it may run parts of the step.
    auto judgePart = [&](ModuleOp program) {
      Judgement part = reference->judge(program);
      bool isExcused = isFinding(part.verdict) &&
                       SchedulePromises(bench, tested.schedule.steps[step],
                                        compilation.last())
                           .brokenBy(tested.function, *part.inputs);
      return isExcused ? Judgement{Verdict::Unsupported} : part;
    };
    if (!isFinding(judgement.verdict))
      judgement.message =
          tested.schedule.steps[step].pass + ": " + judgement.message;
    else if (options.assignBlame &&
             !blameMaker(step, compilation.snapshots.size(),
                         reference ? Oracle(judgePart) : nullptr, judgement))
      blameStep(bench, tested.schedule, step, compilation.last(), nullptr,
                reference ? Oracle(judgePart) : nullptr, judgement);
    return judgement;
  }

  void blameSnapshot(size_t index, Oracle oracle, Judgement &finding) {
    const Snapshot &snapshot = compilation.snapshots[index];
    if (!options.assignBlame ||
        blameMaker(snapshot.step, index, oracle, finding))
      return;
    blameStep(bench, tested.schedule, snapshot.step, compilation.before(index),
              *snapshot.program, oracle, finding);
    bench.watchdog.enter(Phase::Interpreting);
    if (!finding.dispute)
      finding.dispute =
          findDoubtfulRun(compilation.before(index), tested.function, finding);
  }

  /// Blames an earlier pass, if `step` fails on `compilation.before(index)`
  /// only for a malformed op that the earlier one made.
  bool blameMaker(size_t step, size_t index, Oracle oracle,
                  Judgement &finding) {
    size_t first = index + 1;
    while (first > 0 && hasMalformedOp(compilation.before(first - 1)))
      --first;
    if (first == 0 || first > index)
      return false;
    Program mended = compilation.before(index).clone();
    mendMalformedOps(*mended);
    const Step &victim = tested.schedule.steps[step];
    if (isFinding(
            tryStep(bench, victim, *mended, bench.watchdog.passLimit(), oracle)
                .verdict))
      return false;
    const Snapshot &maker = compilation.snapshots[first - 1];
    Judgement made{Verdict::WrongResult};
    blameStep(
        bench, tested.schedule, maker.step, compilation.before(first - 1),
        *maker.program,
        [](ModuleOp program) {
          return Judgement{hasMalformedOp(program) ? Verdict::WrongResult
                                                   : Verdict::Pass};
        },
        made);
    // No one command shows it, so the finding has none.
    finding.blame = made.blame;
    finding.blame->noticedBy = victim.pass;
    finding.before = made.before;
    finding.after = made.after;
    return true;
  }

  /// Blames the snapshots after the last that was right, up to `index`.
  void blameUnreadable(size_t index, Judgement &finding) {
    const std::vector<Snapshot> &snapshots = compilation.snapshots;
    if (agreed >= snapshots.size())
      finding.blame = Blame{Stage::Runtime};
    else
      blameStretch(bench, tested.schedule, snapshots[agreed].step,
                   snapshots[index].step, compilation.before(agreed),
                   *snapshots[index].program, finding);
  }

  const Workbench &bench;
  const Case &tested;
  const CheckOptions &options;
  const Compilation &compilation;
  Measurements &measurements;
  /// One for each snapshot.
  std::vector<SchedulePromises> promises;
  /// For each snapshot: whether the function is another than before it.
  std::vector<bool> changes;
  std::set<size_t> proved;
  size_t agreed = 0;
  /// The number of snapshots up to the last that was found right or wrong.
  size_t concluded = 0;
};

} // namespace

Outcome checkCase(const Workbench &bench, const Case &tested,
                  const CheckOptions &options) {
  if ((tested.schedule.configuration || bench.target.launcher()) &&
      hasElidedData(tested.program))
    return {{Verdict::Unsupported,
             "the data of a dense_resource is elided, and "
             "no code can be generated without it"}};
  if (tested.schedule.configuration)
    return checkWholeCompile(bench, tested, options);
  bench.watchdog.enter(Phase::Interpreting);
  llvm::Expected<Program> program = parseProgram(tested.program, bench.context);
  if (!program) {
    llvm::consumeError(program.takeError());
    return checkAsText(bench, tested);
  }
  llvm::Expected<func::FuncOp> function =
      findFunction(**program, tested.function);
  if (!function)
    return {judgementOf(function.takeError())};
  Outcome outcome;
  function->getBody().walk([&](Operation *) { ++outcome.measurements.ops; });

  std::optional<Reference> reference;
  if (llvm::Error error =
          Reference::compute(*function, tested).moveInto(reference)) {
    outcome.judgement = judgementOf(std::move(error));
    // What cannot be run can still crash the compiler, or be proved.
    if (outcome.judgement.verdict != Verdict::Unsupported)
      return outcome;
  }

  FiredPatterns fired;
  Compilation compilation =
      compile(bench, **program, tested.schedule, options.isolatedStep,
              options.givesFeedback ? &fired : nullptr);
  if (const auto &failure = compilation.failure;
      failure && !options.isolatedStep &&
      (failure->judgement.verdict == Verdict::InvalidIr ||
       (failure->judgement.verdict == Verdict::Hang && options.givesFeedback)))
    return {.judgement = failure->judgement, .stepToIsolate = failure->step};
  if (compilation.failure)
    outcome.unknownName = bench.target.unknownName();
  bench.watchdog.enter(Phase::Interpreting);
  if (options.givesFeedback)
    addFeedback(compilation, tested.schedule, std::move(fired),
                reference ? reference->steps() : 0, outcome);
  Examination examination(bench, tested, options, compilation,
                          outcome.measurements);
  if (std::optional<Judgement> idle =
          findNothingRan(tested.schedule, compilation.ends))
    outcome.judgement = *idle;
  else
    outcome.judgement =
        reference ? examination.withReference(*reference)
                  : examination.withoutReference(outcome.judgement.message);
  examination.account(outcome.judgement);
  // A tool may leave IR that only it can parse.
  if (compilation.failure &&
      outcome.judgement.verdict == Verdict::Unsupported &&
      outcome.unknownName.empty())
    if (Outcome asText = checkAsText(bench, tested);
        asText.judgement.verdict == Verdict::Pass ||
        isFinding(asText.judgement.verdict)) {
      outcome.measurements.passes = std::move(asText.measurements.passes);
      return {std::move(asText.judgement), outcome.measurements};
    }
  if (options.assignBlame)
    addExpectedOutputs(*function, outcome.judgement);
  return outcome;
}

} // namespace shapefuzz
