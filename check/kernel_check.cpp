#include "check/kernel_check.h"

#include "check/call_check.h"
#include "process/messages.h"
#include "process/watchdog.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// Judges the calls of a dissection, and keeps count in an Insight.
class KernelsCheck {
public:
  KernelsCheck(const Workbench &bench, const CheckOptions &options,
               const Dissection &dissection, Insight &insight)
      : bench(bench), options(options), dissection(dissection),
        insight(insight) {}

  Judgement run() {
    if (dissection.failure) {
      obstacle = dissection.failure->text;
      insight.steps.push_back({dissection.scheduling.back(), Stage::Scheduling,
                               "", false, *obstacle});
    }
    for (const KernelCall &call : dissection.calls)
      for (const std::string &pass : call.changers)
        insight.passes[pass] = {.ran = 1, .changed = 1};
    for (auto [number, call] : llvm::enumerate(dissection.calls)) {
      if (options.onProgress)
        options.onProgress(llvm::formatv("dispatch {0} of {1}: {2}", number + 1,
                                         dissection.calls.size(),
                                         call.dispatch.name)
                               .str());
      if (std::optional<Judgement> finding = judge(call))
        return *finding;
    }
    if (obstacle)
      return {Verdict::Unsupported, *obstacle};
    return {Verdict::Pass, "each kernel is right up to the conversion to LLVM"};
  }

private:
  /// Of one symbolic run.
  uint64_t stepLimit() const {
    return options.judgesEveryPass ? 300'000'000 : 30'000'000;
  }

  std::optional<Judgement> judge(const KernelCall &call) {
    bool isNew = seen.insert(call.identity).second;
    if (llvm::is_contained(insight.proved, call.identity) ||
        (!options.judgesEveryPass &&
         bench.provedKernels.contains(call.identity))) {
      account(call, Judgement(), call.firstOfBackend);
      return std::nullopt;
    }
    CallCheck check(bench, call, call.inputs);
    if (llvm::Error error = check.start()) {
      std::string cause = toString(std::move(error));
      for (const Snapshot &snapshot : llvm::drop_begin(call.trace->snapshots))
        if (isNew && options.judgesEveryPass)
          insight.steps.push_back({snapshot.author.step.pass, Stage::Codegen,
                                   call.dispatch.name, false, cause});
      account(call, {Verdict::Unsupported, cause}, "");
      return std::nullopt;
    }
    if (std::optional<size_t> wrong = check.findWrong(options.assignBlame))
      return blame(check, *wrong);
    if (isNew && options.prove)
      if (std::optional<Judgement> finding = prove(call, check))
        return finding;
    if (isNew && options.judgesEveryPass)
      check.addSteps(std::nullopt, stepLimit(), insight.steps);
    if (llvm::is_contained(insight.proved, call.identity))
      account(call, Judgement(), call.firstOfBackend);
    else
      account(call, check.end(), check.firstUnseen());
    return std::nullopt;
  }

  std::optional<Judgement> prove(const KernelCall &call,
                                 const CallCheck &check) {
    Proof proof = check.proveAll(stepLimit());
    if (proof.counterexample && proof.counterexample->inputs) {
      CallCheck other(bench, call, *proof.counterexample->inputs);
      if (std::optional<size_t> wrong =
              llvm::errorToBool(other.start())
                  ? std::nullopt
                  : other.findWrong(options.assignBlame)) {
        ++insight.proofs.refuted;
        Judgement finding = blame(other, *wrong);
        finding.verdict = Verdict::IndexMismatch;
        finding.counterexample = proof.counterexample->arguments;
        return finding;
      }
    }
    bool isProved = proof.verdict == ProofVerdict::Proved;
    ++(isProved ? insight.proofs.proved : insight.proofs.unknown);
    if (isProved)
      insight.proved.push_back(call.identity);
    return std::nullopt;
  }

  Judgement blame(CallCheck &check, size_t wrong) {
    if (options.judgesEveryPass)
      check.addSteps(wrong, stepLimit(), insight.steps);
    return check.blame(wrong, dissection.hints, options.assignBlame);
  }

  /// For a call in which nothing was found wrong.
  void account(const KernelCall &call, const Judgement &end,
               const std::string &firstUnseen) {
    bool isRight = end.verdict == Verdict::Pass;
    for (const Snapshot &snapshot : llvm::drop_begin(call.trace->snapshots)) {
      PassCounts &counts = insight.passes[snapshot.author.step.pass];
      counts.ran = counts.changed = 1;
      counts.judged |= isRight;
    }
    // Passes on two kernels have no order.
    if (!obstacle || !isRight)
      insight.firstUnseen = obstacle ? "" : firstUnseen;
    if (!isRight)
      obstacle = call.dispatch.name + ": " + end.message;
    else if (call.firstOfBackend.empty())
      obstacle = call.dispatch.name + " does not compile by itself";
  }

  const Workbench &bench;
  const CheckOptions &options;
  const Dissection &dissection;
  Insight &insight;
  std::set<uint64_t> seen;
  std::optional<std::string> obstacle;
};

void judgeHost(const Dissection &dissection, const Reference &reference,
               Insight &insight) {
  insight.host =
      reference.judge([&](const Inputs &inputs) -> llvm::Expected<Evaluation> {
        if (dissection.failure)
          return llvm::make_error<VerdictError>(*dissection.failure);
        return evaluationOf(dissection.results, inputs.size());
      });
  // What a pass of code generation has made is no longer a source.
  size_t latest = 0;
  for (const KernelCall &call : dissection.calls)
    if (call.source > latest) {
      latest = call.source;
      insight.hostStage = Stage::Codegen;
      insight.hostPasses.back() =
          call.trace->snapshots[latest].author.step.pass;
    }
}

} // namespace

void Insight::addTo(Measurements &measurements) {
  measurements.passes.merge(passes);
  measurements.proofs.proved += proofs.proved;
  measurements.proofs.refuted += proofs.refuted;
  measurements.proofs.unknown += proofs.unknown;
}

Insight lookInside(const Workbench &bench, const CompileJob &job,
                   const CheckOptions &options, const Reference *reference) {
  // Proofs take as long again, so a campaign has them for only some modules.
  constexpr uint64_t kOneIn = 4;
  CheckOptions how = options;
  how.prove &= !options.givesFeedback ||
               llvm::xxh3_64bits(job.input.text()) % kOneIn == 0;
  enterPhase(Phase::Idle);
  ChildRecord record =
      WatchedChild(job.limit, [&](Channel parent) {
        enterPhase(Phase::Interpreting);
        if (options.onProgress)
          options.onProgress("compiling each dispatch");
        Dissection dissection = bench.target.dissect(
            job, reference ? reference->firstInputs() : Inputs());
        Insight insight{.hostPasses = dissection.scheduling};
        if (reference)
          judgeHost(dissection, *reference, insight);
        if (!dissection.failure)
          for (const KernelCall &call : dissection.calls)
            insight.bindings.push_back(call.bindings);
        insight.kernels = KernelsCheck(bench, how, dissection, insight).run();
        parent.send(encode(insight));
      }).finish();
  enterPhase(Phase::Interpreting);
  if (record.messages.empty())
    return {.kernels = {Verdict::ToolError, record.explain().text}};
  auto insight = decode<Insight>(record.messages.front());
  bench.provedKernels.insert(insight.proved.begin(), insight.proved.end());
  return insight;
}

} // namespace shapefuzz
