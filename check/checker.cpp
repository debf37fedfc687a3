#include "check/checker.h"

#include "check/blind_run.h"
#include "check/changes.h"
#include "check/code_check.h"
#include "check/disputes.h"
#include "check/kernel_check.h"
#include "check/large_check.h"
#include "check/sampled_function.h"
#include "check/schedule_promises.h"
#include "check/step_blame.h"
#include "core/time_sheet.h"
#include "oracle/interpreter/interpreter.h"
#include "process/watchdog.h"
#include <ctime>

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr const char *kUnchanged = "no pass changed the program";
/// A larger program is not printed after each pass just for the prover.
constexpr size_t kMostBytesToExpand = 1 << 18;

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

/// Compiles the job, with the isolated step in a child unless it does no harm.
Trace compile(const Workbench &bench, const CompileJob &job,
              const CheckOptions &options) {
  if (!options.isolatedStep)
    return bench.target.compile(job);
  CompileJob head = job;
  head.schedule.steps.resize(*options.isolatedStep);
  Trace trace = bench.target.compile(head);
  if (trace.failure)
    return trace;
  const Step &step = job.schedule.steps[*options.isolatedStep];
  Judgement fate = options.fate
                       ? *options.fate
                       : tryStep(bench, bench.jobFor(step, trace.last()));
  if (!llvm::is_contained({Verdict::Crash, Verdict::Hang, Verdict::InvalidIr},
                          fate.verdict))
    return bench.target.compile(job);
  trace.code.reset();
  trace.ends.push_back(StepEnd::Failed);
  trace.failure = {fate, {.step = step, .position = options.isolatedStep}};
  return trace;
}

/// Asks the oracles about a trace, cheapest first.
class Examination {
public:
  /// `original` may be null.
  Examination(const Workbench &bench, const CompileJob &job,
              const CheckOptions &options, Trace &trace, func::FuncOp original,
              Measurements &measurements)
      : bench(bench), job(job), options(options), trace(trace),
        original(original), measurements(measurements) {
    takeNotes();
  }

  Judgement withReference(Reference &reference) {
    // Runs on which the schedule breaks a promise show nothing.
    for (const Note &note : llvm::drop_begin(notes))
      if (llvm::Error error = reference.dropRuns([&](const Inputs &inputs) {
            return note.promises->brokenBy(job.function, inputs);
          }))
        return judgementOf(std::move(error));
    if (trace.showsOnlyResults && reference.needsMoreThanResults())
      return withoutReference("the runtime shows none of its calls");
    if (trace.showsOnlyResults)
      reference.keepToResults();
    CodeCheck code(bench, job, original, reference);
    if (options.judgesEveryPass)
      expand();
    Judgement judgement = trace.failure ? judgeFailure(&reference)
                          : trace.grain == Grain::Passes
                              ? orRefutation(interpret(reference))
                              : judgeEnd(reference, code);
    if (isMiscompile(judgement.verdict) && judgement.blame &&
        judgement.blame->stage == Stage::Transform)
      code.tryOnHost();
    onHost = code.onHost;
    if (isFinding(judgement.verdict))
      judgement.hardware = code.hardware;
    measurements.passes.merge(code.kernelPasses);
    listSteps(&reference, judgement);
    return judgement;
  }

  /// For a program that the interpreter cannot judge, for the reason `whyNot`.
  Judgement withoutReference(const std::string &whyNot) {
    Judgement judgement = trace.hasOnlyKernels && !trace.failure
                              ? judgeKernels(nullptr)
                              : byProof(whyNot);
    if (trace.code && trace.code->call && original &&
        !isFinding(judgement.verdict))
      judgement = canInterpret(original)
                      ? bySamples(whyNot)
                      : runBlind(*trace.code, original).value_or(judgement);
    else if (options.triesSamples &&
             judgement.verdict == Verdict::Unsupported && !trace.failure &&
             original && canInterpret(original))
      judgement = compareSampledPasses();
    listSteps(nullptr, judgement);
    return judgement;
  }

  /// Adds what became of each pass, and the commands, once there is a
  /// judgement.
  void account(Judgement &judgement) const {
    countSteps(job.schedule, trace.ends, measurements.passes);
    judgement.declined = trace.declined;
    if (trace.code && !judgement.device && !trace.code->device.empty())
      judgement.device = trace.code->device;
    judgement.changed = isChanged();
    judgement.proved = judgement.verdict == Verdict::Pass && isAllProved();
    for (auto [index, snapshot, note] :
         llvm::enumerate(trace.snapshots, notes)) {
      if (snapshot.author.step.pass.empty() || trace.grain == Grain::Ends)
        continue;
      PassCounts &counts = measurements.passes[snapshot.author.step.pass];
      counts.ran = 1;
      counts.changed |= note.isChanged;
      counts.judged |=
          note.isChanged && (index <= concluded || note.isProved());
      counts.proved |= note.isProved();
    }
    if (!options.assignBlame || !isFinding(judgement.verdict))
      return;
    Commands commands =
        bench.target.reproduce({job.input, onHost.value_or(job.schedule)});
    judgement.compileCommand = std::move(commands.compile);
    judgement.runCommand = std::move(commands.run);
    judgement.compilerInput = trace.compilerInput;
    if (!onHost)
      judgement.tuningSpec = trace.tuningSpec;
    if (original && showsInOutputs)
      addExpectedOutputs(original, judgement);
  }

private:
  /// What is known of one snapshot.
  struct Note {
    /// The function is another than before it.
    bool isChanged = false;
    std::optional<SchedulePromises> promises;
    std::optional<ProofVerdict> proof;

    bool isProved() const { return proof == ProofVerdict::Proved; }
  };

  void takeNotes() {
    notes.clear();
    notes.emplace_back();
    for (auto [before, after] :
         llvm::zip(trace.snapshots, llvm::drop_begin(trace.snapshots)))
      notes.push_back(
          {changesFunction(before.ir, after.ir, job.function),
           SchedulePromises(bench, after.author.step, before.ir.native())});
  }

  Judgement byProof(const std::string &whyNot) {
    Judgement judgement = orRefutation({Verdict::Unsupported, whyNot});
    if (isFinding(judgement.verdict))
      return judgement;
    if (trace.failure)
      return judgeFailure(nullptr);
    if (!isChanged())
      return {Verdict::Pass, kUnchanged};
    if (judgement.verdict != Verdict::Pass)
      judgement.message += ", and the prover cannot judge every pass";
    return judgement;
  }

  /// The last snapshot at some of its elements, and if it is wrong the first.
  Judgement compareSampledPasses() {
    showsInOutputs = false;
    uint64_t mostSteps = 200'000'000;
    auto oracle = [&](ModuleOp program) {
      return compareSamples(original, program, mostSteps);
    };
    Judgement end = judgeIr(trace.last(), oracle);
    for (size_t index = 1; isFinding(end.verdict); ++index) {
      Judgement seen = judgeIr(trace.snapshots[index].ir, oracle);
      if (seen.verdict == Verdict::Pass)
        right = index;
      if (!isFinding(seen.verdict))
        continue;
      // A pass that is cut short may leave all the work to one workgroup.
      mostSteps /= 40;
      blame(right, index, oracle, seen);
      return seen;
    }
    return end;
  }

  /// For a program that is too large to run. Proofs or samples answer for the
  /// passes up to its dispatches, and nothing for the host code.
  Judgement bySamples(const std::string &whyNot) {
    showsInOutputs = false;
    Judgement start;
    if (!options.prove)
      expand();
    if (last() == 0 || llvm::any_of(notes, [](const Note &note) {
          return note.isChanged && !note.isProved();
        }))
      start = last() == 0
                  ? Judgement{Verdict::Unsupported, "its passes cannot be read"}
                  : compareSampledPasses();
    if (isFinding(start.verdict))
      return start;
    Judgement kernels = judgeLargeKernels(bench, job, options, measurements);
    if (kernels.verdict == Verdict::Pass && start.verdict != Verdict::Pass)
      kernels = {.verdict = Verdict::Unsupported,
                 .message = "before code generation: " + start.message,
                 .device = kernels.device};
    if (kernels.verdict == Verdict::Unsupported)
      kernels.message.insert(
          0, (isTooLargeToRun(original) ? "" : whyNot + ", and ") +
                 "sampling fails: ");
    return kernels;
  }

  /// A finding has the program's inputs, on which no output need show it.
  Judgement judgeKernels(const Reference *run,
                         const CodeCheck *code = nullptr) {
    // The device has had the word on the order of a wave's lanes.
    CompileJob looked = job;
    if (trace.code)
      looked.laneOrder = LaneOrder::AsWritten;
    Insight insight = lookInside(bench, looked, options, run);
    kernelSteps = std::move(insight.steps);
    insight.addTo(measurements);
    Judgement judgement = insight.kernels;
    if (code && !isFinding(judgement.verdict))
      judgement =
          code->findStrayAccess(trace, *run, insight).value_or(judgement);
    if (!isFinding(judgement.verdict))
      return judgement;
    showsInOutputs = false;
    judgement.inputs = run ? std::optional(run->firstInputs()) : std::nullopt;
    if (original)
      judgement.dispute = findDisputeBehind(original, std::nullopt);
    return judgement;
  }

  void listSteps(const Reference *reference, Judgement &judgement) const {
    if (!options.judgesEveryPass)
      return;
    auto oracle = [&](ModuleOp program) {
      return reference
                 ? reference->judge(program)
                 : Judgement{Verdict::Unsupported, "the program cannot be run"};
    };
    std::vector<StepRecord> steps;
    for (auto [index, snapshot, note] :
         llvm::enumerate(trace.snapshots, notes)) {
      if (!note.isChanged || snapshot.author.step.pass.empty())
        continue;
      enterPhase(Phase::Interpreting);
      Judgement seen = judgeIr(snapshot.ir, oracle);
      bool isJudged =
          index == blamed || note.isProved() || seen.verdict == Verdict::Pass ||
          (index == last() && measurements.onDevice && trace.code->launcher);
      steps.push_back({snapshot.author.step.pass, snapshot.author.stage, "",
                       isJudged, isJudged ? "" : seen.message, note.proof});
      if (index == blamed)
        break;
    }
    llvm::append_range(steps, judgement.steps.value_or(kernelSteps));
    judgement.steps = std::move(steps);
  }

  /// Puts each pass into a trace that has only its ends.
  void expand() {
    if (trace.grain != Grain::Ends || std::exchange(isExpanded, true))
      return;
    if (Trace finer = bench.target.expand(job); finer.snapshots.size() > 1) {
      trace.snapshots = std::move(finer.snapshots);
      trace.grain = finer.grain;
      takeNotes();
    }
  }

  size_t last() const { return trace.snapshots.size() - 1; }

  bool isChanged() const {
    return trace.code || trace.hasOnlyKernels ||
           llvm::any_of(notes, std::mem_fn(&Note::isChanged));
  }

  bool isAllProved() const {
    return !(trace.code && trace.code->hasKernels) &&
           llvm::any_of(notes, std::mem_fn(&Note::isProved)) &&
           llvm::all_of(notes, [](const Note &note) {
             return note.isProved() == note.isChanged;
           });
  }

  ModuleOp lastInterpretable() const {
    for (const Snapshot &snapshot :
         llvm::reverse(llvm::drop_begin(trace.snapshots)))
      if (func::FuncOp function = functionIn(snapshot.ir, job.function);
          function &&
          snapshot.ir.meaningOrNull().getOps<gpu::BinaryOp>().empty() &&
          canInterpret(function))
        return snapshot.ir.meaningOrNull();
    return nullptr;
  }

  /// The end of a pipeline, and the way back from there if it is wrong.
  Judgement judgeEnd(const Reference &reference, CodeCheck &code) {
    Judgement end = trace.code ? code.run(trace, options, lastInterpretable())
                               : judgeIr(trace.last(), [&](ModuleOp program) {
                                   return reference.judge(program);
                                 });
    measurements.onDevice = measurements.runnable &&
                            isConclusion(end.verdict) &&
                            trace.code->runsOn != RunsOn::Nothing;
    if (isConclusion(end.verdict))
      concluded = SIZE_MAX;
    if (isFinding(end.verdict))
      return options.assignBlame && !end.blame ? traceBack(reference, code, end)
                                               : end;
    // A device hides some undefined behaviour, such as a race among lanes that
    // happen to run in step, and some floats are too inexact on it.
    if (end.verdict == Verdict::Unsupported && options.assignBlame)
      expand();
    if (ModuleOp lowest = trace.code || end.verdict != Verdict::Pass
                              ? lastInterpretable()
                              : nullptr;
        lowest && isFinding(reference.judge(lowest).verdict))
      return interpret(reference);
    end = orRefutation(end);
    if (!trace.code || !trace.code->call || !looksInside(end))
      return end;
    // On its own inputs, one kernel has short error bounds.
    Reference run = reference.withOneRun();
    Judgement inside = judgeKernels(&run, &code);
    if (isFinding(inside.verdict) && end.verdict == Verdict::Pass &&
        trace.code->runsOn != RunsOn::Nothing)
      inside.message += "; the module's result is right on these inputs";
    return isFinding(inside.verdict) || inside.verdict == Verdict::ToolError
               ? inside
               : end;
  }

  bool looksInside(const Judgement &end) const {
    return end.verdict == Verdict::Unsupported ||
           (end.verdict == Verdict::Pass && options.prove &&
            !options.stopsBeforeLlvm);
  }

  Judgement traceBack(const Reference &reference, CodeCheck &code,
                      Judgement end) {
    expand();
    Judgement first = interpret(reference);
    if (isFinding(first.verdict) || first.verdict == Verdict::ToolError) {
      // The device has run that very program, and names its fault better.
      if (trace.code && trace.code->launcher &&
          end.verdict != Verdict::WrongResult) {
        first.verdict = end.verdict;
        first.message = end.message + "; in the interpreter: " + first.message;
      }
      return first;
    }
    if (trace.code)
      code.blame(trace, right, options, end);
    else if (right < last())
      blameStretch(trace, right, last(), end);
    else
      end.blame.emplace();
    return end;
  }

  /// The first snapshot that is wrong, with its blame, or else the word on the
  /// last. A pipeline whose last is right answers for no other.
  Judgement interpret(const Reference &reference) {
    auto oracle = [&](ModuleOp program) { return reference.judge(program); };
    enterPhase(Phase::Interpreting);
    if (trace.grain != Grain::Passes && last() > 0)
      if (Judgement end = judgeIr(trace.last(), oracle);
          end.verdict == Verdict::Pass) {
        right = last();
        concluded = std::max(concluded, right);
        return end;
      }
    Judgement judgement{Verdict::Pass, kUnchanged};
    for (size_t index = 1; index <= last(); ++index) {
      const Snapshot &snapshot = trace.snapshots[index];
      enterPhase(Phase::Interpreting);
      if (notes[index].isChanged)
        judgement = judgeIr(snapshot.ir, oracle);
      if (judgement.verdict == Verdict::Pass)
        right = index;
      if (isConclusion(judgement.verdict))
        concluded = std::max(concluded, index);
      if (!isFinding(judgement.verdict))
        continue;
      if (snapshot.author.step.pass.empty())
        return {Verdict::ToolError,
                "the program changed on its way to the compiler: " +
                    judgement.message};
      blame(right, index, oracle, judgement);
      break;
    }
    return judgement;
  }

  /// Snapshot `before` is right, `wrong` is not, and there is no telling
  /// between.
  void blame(size_t before, size_t wrong, Oracle oracle, Judgement &finding) {
    blamed = wrong;
    if (!options.assignBlame)
      return;
    ModuleOp given = trace.snapshots[before].ir.meaningOrNull();
    if (before + 1 == wrong) {
      blameStep(bench, trace, wrong, oracle, finding);
    } else {
      blameStretch(trace, before, wrong, finding);
      if (!finding.dispute)
        finding.dispute =
            findDispute(given, trace.snapshots[wrong].ir.meaningOrNull());
    }
    enterPhase(Phase::Interpreting);
    if (!finding.dispute && !finding.blame->noticedBy)
      finding.dispute = findDoubtfulRun(given, job.function, finding);
  }

  /// A pass is not to blame for failing on a program that was wrong already.
  Judgement judgeFailure(const Reference *reference) {
    const CompileFailure &failure = *trace.failure;
    Judgement judgement = failure.judgement;
    if (judgement.verdict == Verdict::Hang && options.givesFeedback)
      judgement.blame = Blame{.pass = failure.author.step.pass};
    if (reference && options.assignBlame && isFinding(judgement.verdict))
      expand();
    Judgement earlier =
        reference ? interpret(*reference) : Judgement{Verdict::Unsupported};
    if (isFinding(earlier.verdict))
      return earlier;
    // Only children call it, where it may run parts of the step.
    auto judgePart = [&](ModuleOp program) {
      Judgement part = reference->judge(program);
      bool isExcused =
          isFinding(part.verdict) &&
          SchedulePromises(bench, failure.author.step, trace.last().native())
              .brokenBy(job.function, *part.inputs);
      return isExcused ? Judgement{Verdict::Unsupported} : part;
    };
    if (!isFinding(judgement.verdict) && failure.author.position)
      judgement.message.insert(0, failure.author.step.pass + ": ");
    else if (isFinding(judgement.verdict) && options.assignBlame)
      blameStep(bench, trace, last() + 1,
                earlier.verdict == Verdict::Pass ? Oracle(judgePart) : nullptr,
                judgement);
    return judgement;
  }

  /// `after` is snapshot `index`, or a form on the way to it.
  std::optional<Proof> proveStep(size_t index, ModuleOp after) const {
    func::FuncOp source =
        functionIn(trace.snapshots[index - 1].ir, job.function);
    func::FuncOp result = after ? lookupFunction(after, job.function) : nullptr;
    std::optional<Proof> proof = source && result
                                     ? bench.prover.proveStep(source, result)
                                     : std::nullopt;
    if (!proof || !proof->counterexample)
      return proof;
    // The prover does not know what the schedule has promised, and our own
    // translation is no pass.
    const SchedulePromises &promises = *notes[index].promises;
    const std::optional<Inputs> &inputs = proof->counterexample->inputs;
    bool counts = promises.empty() ||
                  (inputs && !promises.brokenBy(job.function, *inputs));
    return counts && !trace.snapshots[index].author.step.pass.empty() ? proof
                                                                      : Proof();
  }

  /// The first pass that the prover refutes, or else `otherwise`, unless that
  /// is a finding, or is `unsupported` and the prover shows every pass to be
  /// right.
  Judgement orRefutation(Judgement otherwise) {
    if (!options.prove || isFinding(otherwise.verdict) || !original)
      return otherwise;
    if (Timed timed(Work::Proving);
        trace.grain == Grain::Ends &&
        job.input.text().size() <= kMostBytesToExpand)
      expand();
    ProofCounts &counts = measurements.proofs;
    for (size_t index = 1; index <= last(); ++index) {
      if (!notes[index].isChanged)
        continue;
      enterPhase(Phase::Proving);
      std::clock_t start = std::clock();
      std::optional<Proof> proof =
          proveStep(index, trace.snapshots[index].ir.meaningOrNull());
      counts.seconds +=
          static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
      if (!proof)
        continue;
      notes[index].proof = proof->verdict;
      if (proof->verdict != ProofVerdict::Refuted) {
        ++(notes[index].isProved() ? counts.proved : counts.unknown);
        continue;
      }
      ++counts.refuted;
      concluded = std::max(concluded, index);
      Judgement finding = findingOf(*proof->counterexample);
      blame(
          index - 1, index,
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

  const Workbench &bench;
  const CompileJob &job;
  const CheckOptions &options;
  Trace &trace;
  func::FuncOp original;
  Measurements &measurements;
  std::vector<Note> notes;
  bool isExpanded = false;
  /// The last snapshot that was found right, and the last up to which all are
  /// answered for.
  size_t right = 0;
  size_t concluded = 0;
  std::optional<size_t> blamed;
  std::vector<StepRecord> kernelSteps;
  bool showsInOutputs = true;
  /// See CodeCheck.
  std::optional<Schedule> onHost;
};

/// Fails with `unsupported` if the program can only be compiled.
llvm::Expected<func::FuncOp> findOriginal(const Ir &input, StringRef name) {
  llvm::Expected<ModuleOp> program = input.meaning();
  llvm::Expected<func::FuncOp> function =
      program ? findFunction(*program, name) : program.takeError();
  if (function || input.native())
    return function;
  return makeError(Verdict::Unsupported, toString(function.takeError()));
}

Judgement judgeFocus(const Workbench &bench, const CompileJob &job,
                     const CheckOptions &options,
                     const std::optional<Reference> &reference) {
  if (job.focus->pass) {
    std::optional<Reference> run =
        reference ? std::optional(reference->withOneRun()) : std::nullopt;
    return lookInside(bench, job, options, run ? &*run : nullptr).kernels;
  }
  std::optional<CompileFailure> failure = bench.target.compile(job).failure;
  return failure ? failure->judgement : Judgement();
}

/// Nothing where the host code and the kernels do not settle it.
std::optional<Judgement> judgeUpToLlvm(const Workbench &bench,
                                       const CompileJob &job,
                                       const CheckOptions &options,
                                       const Reference &reference,
                                       Measurements &measurements) {
  if (reference.needsMoreThanResults())
    return std::nullopt;
  Reference run = reference.withOneRun();
  run.keepToResults();
  Insight insight = lookInside(bench, job, options, &run);
  for (const Judgement &part : {insight.host, insight.kernels})
    if (isMiscompile(part.verdict))
      return part;
  insight.addTo(measurements);
  if (insight.host.verdict != Verdict::Pass ||
      insight.kernels.verdict != Verdict::Pass)
    return std::nullopt;
  insight.kernels.changed = true;
  return insight.kernels;
}

/// The last step of a pipeline that ends in code is its back end.
void markBackend(Trace &trace, const Schedule &schedule) {
  for (Author *author : {&trace.snapshots.back().author,
                         trace.failure ? &trace.failure->author : nullptr})
    if (author && trace.grain == Grain::Pipeline &&
        author->position == schedule.steps.size() - 1)
      author->stage = Stage::Backend;
}

/// Nothing if the case then has no conclusion, or fails in another way.
std::optional<bool> passesWithoutLowering(const Workbench &bench, Case tested,
                                          const Judgement &finding) {
  tested.schedule.configuration->lowering.reset();
  Verdict verdict =
      checkCase(bench, tested, {.assignBlame = false}).judgement.verdict;
  if (verdict == finding.verdict ||
      (isMiscompile(verdict) && isMiscompile(finding.verdict)))
    return false;
  return verdict == Verdict::Pass ? std::optional(true) : std::nullopt;
}

/// For a legal program whose results say nothing: the compiler must still get
/// through it.
std::optional<Outcome> findBreakdown(const Workbench &bench, Case tested,
                                     CheckOptions options) {
  tested.runs.clear();
  options.prove = false;
  options.triesSamples = false;
  Outcome outcome = checkCase(bench, tested, options);
  return llvm::is_contained({Verdict::Crash, Verdict::Hang, Verdict::InvalidIr},
                            outcome.judgement.verdict)
             ? std::optional(outcome)
             : std::nullopt;
}

} // namespace

std::string repeatKeyOf(const Judgement &finding) {
  Blame blame = finding.blame.value_or(Blame());
  return llvm::join_items(" ", toString(finding.verdict),
                          blame.pass.value_or(""), blame.pattern.value_or(""));
}

Outcome checkCase(const Workbench &bench, const Case &tested,
                  const CheckOptions &options) {
  // About what one pass, with the checks around it, spends on an op.
  constexpr uint64_t kStepsPerOp = 500;
  enterPhase(Phase::Interpreting);
  llvm::Expected<Ir> input = bench.target.import(tested);
  if (!input)
    return {judgementOf(input.takeError())};

  Outcome outcome;
  Judgement &judgement = outcome.judgement;
  Measurements &measurements = outcome.measurements;
  func::FuncOp original;
  std::optional<Reference> reference;
  if (llvm::Error error =
          findOriginal(*input, tested.function).moveInto(original)) {
    judgement = judgementOf(std::move(error));
  } else {
    original.getBody().walk([&](Operation *) { ++measurements.ops; });
    if (llvm::Error whyNot =
            Reference::compute(original, tested).moveInto(reference))
      judgement = judgementOf(std::move(whyNot));
  }
  if (!reference && judgement.message == kNoDefinedElement)
    return findBreakdown(bench, tested, options).value_or(outcome);
  // What cannot be run can still crash the compiler, or be proved.
  if (!reference && judgement.verdict != Verdict::Unsupported)
    return outcome;

  CompileJob job{*input,
                 tested.schedule,
                 bench.passLimit,
                 tested.function,
                 options.givesFeedback ? Watch::Feedback : Watch::Steps,
                 options.assignBlame};
  if (options.focus) {
    job.focus = options.focus;
    return {judgeFocus(bench, job, options, reference)};
  }
  if (std::optional<Judgement> inside =
          options.stopsBeforeLlvm && reference
              ? judgeUpToLlvm(bench, job, options, *reference, measurements)
              : std::nullopt)
    return {*inside, measurements};
  Trace trace = compile(bench, job, options);
  if (const auto &failure = trace.failure;
      failure && failure->author.position && !options.isolatedStep &&
      (failure->judgement.verdict == Verdict::InvalidIr ||
       (failure->judgement.verdict == Verdict::Hang && options.givesFeedback)))
    return {.judgement = failure->judgement,
            .stepToIsolate = failure->author.position};
  markBackend(trace, tested.schedule);
  outcome.unknownName = trace.unknownName;
  outcome.cost =
      trace.snapshots.size() *
      ((reference ? reference->steps() : 0) + kStepsPerOp * measurements.ops);
  outcome.features = std::move(trace.features);
  removeRepeats(outcome.features);
  measurements.patterns.assign(trace.patterns.begin(), trace.patterns.end());
  measurements.runnable = trace.code && trace.code->hasKernels;

  enterPhase(Phase::Interpreting);
  Examination examination(bench, job, options, trace, original, measurements);
  if (std::optional<Judgement> idle =
          findNothingRan(tested.schedule, trace.ends))
    judgement = *idle;
  else
    judgement = reference ? examination.withReference(*reference)
                          : examination.withoutReference(judgement.message);
  examination.account(judgement);
  if (judgement.blame && options.triesVariantsOf(judgement) &&
      tested.schedule.configuration && tested.schedule.configuration->lowering)
    judgement.blame->needsLowering =
        trace.tuningSpec.empty()
            ? false
            : passesWithoutLowering(bench, tested, judgement);
  return outcome;
}

} // namespace shapefuzz
