#include "check/kernel_check.h"

#include "check/changes.h"
#include "check/step_blame.h"
#include "oracle/interpreter/symbolic_run.h"
#include "process/messages.h"
#include "process/watchdog.h"

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr uint64_t kMostSymbolicSteps = 300'000'000;

/// Judges the snapshots of one call against its source.
class CallCheck {
public:
  CallCheck(const Workbench &bench, const KernelCall &call)
      : bench(bench), call(call), snapshots(call.trace->snapshots),
        tested{.function = call.dispatch.name, .runs = {call.inputs}},
        judgements(snapshots.size()) {}

  /// Fails where the source is no reference.
  llvm::Error start() {
    judgements[call.source].emplace();
    return Reference::compute(functionAt(call.source), tested,
                              /*isCompiled=*/true)
        .moveInto(reference);
  }

  /// The word on the last snapshot.
  const Judgement &end() { return at(snapshots.size() - 1); }

  /// The pass after the last snapshot that findWrong found right.
  const std::string &firstUnseen() const {
    return right + 1 < snapshots.size() ? snapshots[right + 1].author.step.pass
                                        : call.firstOfBackend;
  }

  /// The first of the wrong snapshots that follow the last right one.
  std::optional<size_t> findWrong() {
    std::optional<size_t> wrong;
    for (right = snapshots.size() - 1; at(right).verdict != Verdict::Pass;
         --right)
      if (isFinding(at(right).verdict))
        wrong = right;
    return wrong;
  }

  Judgement blame(size_t wrong, ArrayRef<std::string> hints, bool inFull) {
    Judgement finding = at(wrong);
    auto oracle = [&](ModuleOp program) { return reference->judge(program); };
    if (!inFull)
      finding.blame.emplace(Stage::Codegen);
    else if (right + 1 == wrong)
      blameStep(bench, *call.trace, wrong, oracle, finding);
    else
      blameStretch(*call.trace, right, wrong, finding);
    if (!finding.passCommand.empty())
      finding.blame->obeys = findObeyedHint(wrong, hints, oracle);
    CodegenEvidence &evidence =
        finding.blame->codegen.emplace(call.dispatch.name);
    if (!call.dispatch.pipeline.empty())
      evidence.pipeline = call.dispatch.pipeline;
    return finding;
  }

  /// Up to the snapshot that is `wrong`.
  void addSteps(std::optional<size_t> wrong, std::vector<StepRecord> &steps) {
    auto add = [&](size_t index) -> StepRecord & {
      return steps.emplace_back(snapshots[index].author.step.pass,
                                Stage::Codegen, call.dispatch.name);
    };
    for (size_t index = 1; index <= call.source; ++index)
      add(index).obstacle = "the layout of a binding is not chosen yet";
    std::optional<SymbolicRun> before = runSymbolically(call.source);
    for (size_t index = call.source + 1;
         index < wrong.value_or(snapshots.size()); ++index) {
      bool isProved = isAsBefore(index);
      if (!isProved) {
        std::optional<SymbolicRun> after = runSymbolically(index);
        isProved = before && after && before->isRefinedBy(*after);
        before = std::move(after);
      }
      StepRecord &step = add(index);
      step.proof = isProved ? ProofVerdict::Proved : ProofVerdict::Unknown;
      step.judged = isProved || at(index).verdict == Verdict::Pass;
      if (!step.judged)
        step.obstacle = at(index).message;
    }
    if (wrong) {
      add(*wrong).judged = true;
      steps.back().proof = ProofVerdict::Refuted;
    }
  }

private:
  func::FuncOp functionAt(size_t index) const {
    return functionIn(snapshots[index].ir, tested.function);
  }

  bool isAsBefore(size_t index) const {
    return !changesFunction(snapshots[index - 1].ir, snapshots[index].ir,
                            tested.function);
  }

  std::optional<SymbolicRun> runSymbolically(size_t index) const {
    enterPhase(Phase::Proving);
    func::FuncOp function = functionAt(index);
    return function ? SymbolicRun::of(function, call.inputs, kMostSymbolicSteps)
                    : std::nullopt;
  }

  const Judgement &at(size_t index) {
    std::optional<Judgement> &known = judgements[index];
    if (known)
      return *known;
    enterPhase(Phase::Interpreting);
    known = judgeIr(snapshots[index].ir, [&](ModuleOp program) {
      return reference->judge(program);
    });
    if (known->difference && reference->meetsSpecialFloat())
      known = {Verdict::Unsupported,
               "the kernel meets a NaN or a denormal, which need not be kept"};
    return *known;
  }

  /// An attribute that an earlier pass attached, and without which the guilty
  /// one is right.
  std::optional<ObeyedHint> findObeyedHint(size_t wrong,
                                           ArrayRef<std::string> hints,
                                           Oracle oracle) const {
    for (const std::string &hint : hints) {
      std::string key = hint + " = ";
      auto hasIt = [&](size_t index) {
        return StringRef(snapshots[index].ir.text()).contains(key);
      };
      const Ir &given = snapshots[wrong - 1].ir;
      if (!hasIt(wrong - 1) || !given.follower())
        continue;
      Ir without = given.follower()(
          llvm::join(llvm::split(given.text(), key), "unread." + key));
      if (tryStep(bench, bench.jobFor(snapshots[wrong].author.step, without),
                  oracle)
              .verdict != Verdict::Pass)
        continue;
      size_t first = wrong - 1;
      while (first > 0 && hasIt(first - 1))
        --first;
      if (first > 0)
        return {{hint, snapshots[first].author.step.pass}};
    }
    return std::nullopt;
  }

  const Workbench &bench;
  const KernelCall &call;
  const std::vector<Snapshot> &snapshots;
  Case tested;
  std::optional<Reference> reference;
  std::vector<std::optional<Judgement>> judgements;
  size_t right = 0;
};

Judgement judgeKernels(const Workbench &bench, const CheckOptions &options,
                       const Dissection &dissection, Insight &insight) {
  std::optional<std::string> obstacle;
  if (dissection.failure)
    obstacle = dissection.failure->text;
  std::set<const Trace *> listed;
  for (auto [number, call] : llvm::enumerate(dissection.calls)) {
    const std::string &name = call.dispatch.name;
    if (options.onProgress)
      options.onProgress(llvm::formatv("dispatch {0} of {1}: {2}", number + 1,
                                       dissection.calls.size(), name)
                             .str());
    CallCheck check(bench, call);
    if (llvm::Error error = check.start()) {
      obstacle = name + ": " + toString(std::move(error));
      insight.firstUnseen.clear();
      continue;
    }
    std::optional<size_t> wrong = check.findWrong();
    if (options.judgesEveryPass &&
        (listed.insert(call.trace.get()).second || wrong))
      check.addSteps(wrong, insight.steps);
    if (wrong) {
      Judgement finding =
          check.blame(*wrong, dissection.hints, options.assignBlame);
      finding.message.insert(0, name + ": ");
      return finding;
    }
    bool isRight = check.end().verdict == Verdict::Pass;
    // Passes on two kernels have no order.
    if (!obstacle || !isRight)
      insight.firstUnseen = obstacle ? "" : check.firstUnseen();
    if (!isRight)
      obstacle = name + ": " + check.end().message;
    else if (call.firstOfBackend.empty())
      obstacle = name + " does not compile by itself";
  }
  if (obstacle)
    return {Verdict::Unsupported, *obstacle};
  return {Verdict::Pass, "each kernel is right up to the conversion to LLVM"};
}

Judgement judgeHost(const Dissection &dissection, const Reference &reference) {
  // What a pass of code generation has made is no longer a source.
  bool hasSources = llvm::all_of(dissection.calls, [](const KernelCall &call) {
    return call.source == 0;
  });
  Judgement judgement =
      reference.judge([&](const Inputs &inputs) -> llvm::Expected<Evaluation> {
        if (dissection.failure)
          return llvm::make_error<VerdictError>(*dissection.failure);
        return evaluationOf(dissection.results, inputs.size());
      });
  return isFinding(judgement.verdict) && !hasSources
             ? Judgement{Verdict::Unsupported, judgement.message}
             : judgement;
}

} // namespace

Insight lookInside(const Workbench &bench, const CompileJob &job,
                   const CheckOptions &options, const Reference *reference) {
  enterPhase(Phase::Idle);
  ChildRecord record =
      WatchedChild(job.limit, [&](Channel parent) {
        enterPhase(Phase::Interpreting);
        if (options.onProgress)
          options.onProgress("compiling each dispatch");
        Dissection dissection = bench.target.dissect(
            job, reference ? reference->firstInputs() : Inputs());
        Insight insight{.scheduling = dissection.scheduling};
        if (reference)
          insight.host = judgeHost(dissection, *reference);
        insight.kernels = judgeKernels(bench, options, dissection, insight);
        parent.send(encode(insight));
      }).finish();
  enterPhase(Phase::Interpreting);
  return record.messages.empty()
             ? Insight{.kernels = {Verdict::ToolError, record.explain().text}}
             : decode<Insight>(record.messages.front());
}

} // namespace shapefuzz
