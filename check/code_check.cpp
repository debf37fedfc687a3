#include "check/code_check.h"

#include "check/disputes.h"
#include "check/step_blame.h"
#include "oracle/interpreter/interpreter.h"
#include "process/watchdog.h"

namespace shapefuzz {

using namespace mlir;

namespace {

std::optional<bool> isRight(const Judgement &judgement) {
  return isConclusion(judgement.verdict)
             ? std::optional(judgement.verdict == Verdict::Pass)
             : std::nullopt;
}

Judgement judgeCalls(const Reference &reference, const Executable &code,
                     func::FuncOp function,
                     ArrayRef<KernelBindings> bindings = {}) {
  return reference.judge(
      [&](const Inputs &inputs) -> llvm::Expected<Evaluation> {
        auto results = code.call(function, inputs, bindings);
        if (!results)
          return results.takeError();
        return evaluationOf(std::move(*results), inputs.size());
      });
}

} // namespace

Judgement CodeCheck::judge(const Trace &trace, ModuleOp source) const {
  const Executable &code = *trace.code;
  if (code.call)
    return judgeCalls(reference, code, original);
  bool isHardware = code.runsOn == RunsOn::Hardware;
  enterPhase(isHardware ? Phase::OnHardware : Phase::Emulating);
  // Hardware has inexact instructions, such as RDNA3's WMMA, whose bound the
  // interpreter only knows from a form that has them.
  Judgement judgement = reference.judge(trace.last().native(), code.launcher,
                                        isHardware ? source : nullptr);
  enterPhase(Phase::Interpreting);
  return judgement;
}

Judgement CodeCheck::runOnHardware(const Trace &trace,
                                   const CheckOptions &options,
                                   ModuleOp source) {
  constexpr unsigned kLaunches = 10;
  Judgement first =
      options.hardwareFailure ? *options.hardwareFailure : judge(trace, source);
  if (!isFinding(first.verdict))
    return first;
  hardware = {.launches = 1, .failures = 1};
  // After a fault or a hang the GPU may need a reset.
  while (first.difference && options.assignBlame &&
         hardware->launches < kLaunches) {
    ++hardware->launches;
    hardware->failures += isFinding(judge(trace, source).verdict);
  }
  return first;
}

Judgement CodeCheck::judgeUpToLlvm(const CheckOptions &options) const {
  CheckOptions quick = options;
  quick.assignBlame = quick.prove = quick.judgesEveryPass = false;
  CompileJob inOrder = job;
  inOrder.laneOrder = LaneOrder::AsWritten;
  std::optional<Judgement> obstacle;
  bool isSeen = false;
  for (const Reference &run : reference.eachRun()) {
    Insight insight = lookInside(bench, inOrder, quick, &run);
    Judgement seen = isFinding(insight.host.verdict) ||
                             insight.kernels.verdict == Verdict::Pass
                         ? insight.host
                         : insight.kernels;
    if (isFinding(seen.verdict)) {
      seen.blame.reset();
      seen.inputs = run.firstInputs();
      return seen;
    }
    isSeen |= seen.verdict == Verdict::Pass;
    if (seen.verdict != Verdict::Pass && !obstacle)
      obstacle = std::move(seen);
  }
  Judgement judgement =
      isSeen ? Judgement{Verdict::Pass, "the host code and each kernel agreed"}
             : *obstacle;
  judgement.message += "; no device runs this chip's code, so it is judged "
                       "only up to the conversion to LLVM";
  return judgement;
}

std::optional<Judgement>
CodeCheck::findStrayAccess(const Trace &trace, const Reference &run,
                           const Insight &insight) const {
  const Executable &code = *trace.code;
  // The tensors of one call with one result have allocations of their own.
  if (code.runsOn != RunsOn::Emulator || insight.bindings.empty() ||
      (insight.bindings.size() == 1 &&
       func::FuncOp(original).getNumResults() == 1))
    return std::nullopt;
  Judgement finding = judgeCalls(run, code, original, insight.bindings);
  if (!isFinding(finding.verdict))
    return std::nullopt;
  finding.emulatorOnly = true;
  Blame &blame = finding.blame.emplace(insight.kernels.verdict == Verdict::Pass
                                           ? Stage::Backend
                                           : Stage::Codegen);
  if (!insight.firstUnseen.empty())
    blame.between = {insight.firstUnseen, code.lastPass};
  blame.codegen.emplace();
  for (const Dispatch &dispatch : code.dispatches)
    if (StringRef(finding.message).contains(dispatch.name))
      blame.codegen = {dispatch.name, dispatch.pipeline};
  return finding;
}

Judgement CodeCheck::judge(const Variant &variant) const {
  Trace trace = bench.target.compile(
      {job.input, variant.schedule, job.limit, job.function});
  return trace.code ? judge(trace) : Judgement{Verdict::Unsupported};
}

std::optional<Variant> CodeCheck::variantOf(Variant::Kind kind) const {
  for (Variant &variant : bench.target.variants(job, {}))
    if (variant.kind == kind)
      return std::move(variant);
  return std::nullopt;
}

Judgement CodeCheck::run(const Trace &trace, const CheckOptions &options,
                         ModuleOp source) {
  RunsOn runsOn = trace.code->runsOn;
  if (runsOn == RunsOn::Nothing)
    return judgeUpToLlvm(options);
  Judgement first = runsOn == RunsOn::Hardware
                        ? runOnHardware(trace, options, source)
                        : judge(trace, source);
  // A death on the host may be a kernel's, and one on a GPU may be the
  // emulator's. A program that shows both dies in the compiler's runtime.
  bool isOnHost = runsOn == RunsOn::Host;
  auto isDeath = [](const Judgement &judgement, bool isOnHost) {
    return judgement.verdict ==
           (isOnHost ? Verdict::MemoryFault : Verdict::ToolError);
  };
  std::optional<Variant> other =
      isDeath(first, isOnHost) ? variantOf(isOnHost ? Variant::Kind::OnOtherChip
                                                    : Variant::Kind::OnHost)
                               : std::nullopt;
  Judgement second = other ? judge(*other) : Judgement();
  if (!isDeath(second, !isOnHost))
    return first;
  if (!isOnHost) {
    first = second;
    onHost = other->schedule;
  }
  first.blame = Blame{Stage::Runtime};
  return first;
}

void CodeCheck::tryOnHost() {
  if (std::optional<Variant> host = variantOf(Variant::Kind::OnHost);
      host && host->schedule != job.schedule && isFinding(judge(*host).verdict))
    onHost = host->schedule;
}

std::optional<Dispatch>
CodeCheck::findGuiltyDispatch(ArrayRef<Dispatch> dispatches,
                              const Judgement &finding) const {
  // The emulator's diagnoses name the kernel. Wrong data may be an earlier
  // one's.
  for (const Dispatch &dispatch : dispatches)
    if (finding.verdict != Verdict::WrongResult &&
        StringRef(finding.message).contains(dispatch.name))
      return dispatch;
  if (!finding.inputs)
    return std::nullopt;
  Case cut{.function = job.function, .runs = {*finding.inputs}};
  CompileJob partial = job;
  for (partial.lastDispatch = 0;; ++*partial.lastDispatch) {
    Trace trace = bench.target.compile(partial);
    if (!trace.code)
      return std::nullopt;
    ModuleOp meaning = trace.last().meaningOrNull();
    func::FuncOp function =
        meaning ? lookupFunction(meaning, job.function) : nullptr;
    std::optional<Reference> expected =
        function ? llvm::expectedToOptional(Reference::compute(function, cut))
                 : std::nullopt;
    if (!expected)
      continue;
    expected->keepToResults();
    if (isFinding(CodeCheck(bench, partial, function, *expected)
                      .judge(trace)
                      .verdict))
      return trace.code->dispatches.front();
  }
}

void CodeCheck::startBlame(const Trace &trace, size_t right,
                           const CheckOptions &options, Judgement &finding) {
  Reference run = reference.withOneRun(finding.inputs);
  // On other inputs a proof would show another bug.
  CheckOptions onlyRun = options;
  onlyRun.prove = false;
  // A race within a wave is mostly harmless, so any other cause comes first.
  CompileJob inOrder = job;
  inOrder.laneOrder = LaneOrder::AsWritten;
  Insight insight = lookInside(bench, inOrder, onlyRun, &run);
  if (!isFinding(insight.host.verdict) && !isFinding(insight.kernels.verdict))
    insight = lookInside(bench, job, onlyRun, &run);
  kernelPasses = std::move(insight.passes);
  const Judgement &host = insight.host;
  Judgement &kernels = insight.kernels;
  if (options.judgesEveryPass)
    finding.steps = std::move(insight.steps);
  if (const Judgement &seen = isFinding(host.verdict) ? host : kernels;
      isFinding(seen.verdict)) {
    if (trace.code->runsOn != RunsOn::Nothing)
      finding.message += "; in the interpreter: " + seen.message;
    finding.emulatorOnly = false;
  }
  Blame &blame = finding.blame.emplace(Stage::Codegen);
  std::string first =
      right + 1 < trace.snapshots.size() ? passAfter(trace, right) : "";
  if (isFinding(host.verdict)) {
    blame.stage = insight.hostStage;
    blame.between = {first.empty() ? insight.hostPasses.front() : first,
                     insight.hostPasses.back()};
    return;
  }
  if (kernels.blame) {
    blame = *kernels.blame;
    finding.before = std::move(kernels.before);
    finding.after = std::move(kernels.after);
    finding.passCommand = std::move(kernels.passCommand);
    return;
  }
  if (host.verdict == Verdict::Pass && !insight.firstUnseen.empty()) {
    first = insight.firstUnseen;
    if (kernels.verdict == Verdict::Pass)
      blame.stage = Stage::Backend;
  }
  if (!first.empty())
    blame.between = {first, trace.code->lastPass};
}

void CodeCheck::blame(const Trace &trace, size_t right,
                      const CheckOptions &options, Judgement &finding) {
  const Executable &code = *trace.code;
  size_t last = trace.snapshots.size() - 1;
  finding.emulatorOnly = code.runsOn == RunsOn::Emulator;
  if (code.launcher && right == last)
    finding.blame = Blame{Stage::Runtime};
  else if (code.launcher)
    blameStretch(trace, right, last, finding);
  if (code.launcher)
    return;

  std::optional<std::string> excuse = code.excuse;
  if (finding.difference && !code.keepsSpecialFloats &&
      llvm::cantFail(evaluate(original, *finding.inputs)).metSpecialFloat)
    excuse = "the run meets a NaN, a denormal or a power of a negative base, "
             "which this compiler's back ends do not keep";
  if (finding.difference && excuse) {
    finding = {Verdict::Unsupported, *excuse + ": " + finding.message};
    return;
  }

  startBlame(trace, right, options, finding);
  Blame &blame = *finding.blame;
  CodegenEvidence &evidence =
      blame.codegen ? *blame.codegen : blame.codegen.emplace();
  std::optional<unsigned> result;
  if (finding.difference)
    if (StringRef output = finding.difference->output;
        output.consume_front("result "))
      output.getAsInteger(10, result.emplace());
  finding.dispute = findDisputeBehind(original, result);
  // What fails only at times would seem cured by any variant.
  if ((!options.triesVariantsOf(finding) && blame.pass) ||
      (hardware && hardware->isFlaky()))
    return;

  if (std::optional<Variant> host = variantOf(Variant::Kind::OnHost)) {
    evidence.cpuIsRight =
        code.runsOn == RunsOn::Host ? false : isRight(judge(*host));
    if (evidence.cpuIsRight == false) {
      onHost = host->schedule;
      finding.emulatorOnly = false;
    }
  }
  std::optional<Dispatch> guilty;
  for (const Dispatch &dispatch : code.dispatches)
    if (dispatch.name == evidence.dispatch)
      guilty = dispatch;
  // All that lies between the dispatches is the same on the CPU.
  if (!evidence.dispatch && blame.stage != Stage::Scheduling)
    guilty = code.dispatches.size() == 1 && evidence.cpuIsRight == true
                 ? code.dispatches.front()
                 : findGuiltyDispatch(code.dispatches, finding);
  if (guilty)
    evidence.dispatch = guilty->name;
  if (guilty && !guilty->pipeline.empty())
    evidence.pipeline = guilty->pipeline;
  for (const Variant &variant : bench.target.variants(
           job, guilty ? std::vector{*guilty} : code.dispatches))
    if (variant.kind == Variant::Kind::OnOtherChip)
      evidence.otherChipIsRight = isRight(judge(variant));
    else if (variant.kind == Variant::Kind::WithFlag &&
             judge(variant).verdict == Verdict::Pass)
      evidence.hiddenBy.push_back(variant.flag);
}

} // namespace shapefuzz
