#include "check/call_check.h"

#include "check/changes.h"
#include "check/run_limit.h"
#include "check/step_blame.h"
#include "oracle/interpreter/step_limit.h"
#include "process/watchdog.h"

namespace shapefuzz {

using namespace mlir;

static bool hasDynamicShape(func::FuncOp function) {
  auto isDynamic = [](Type type) {
    auto shaped = dyn_cast<ShapedType>(type);
    return shaped && !shaped.hasStaticShape();
  };
  return function
      .walk([&](Operation *op) {
        return llvm::any_of(op->getResultTypes(), isDynamic)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

CallCheck::CallCheck(const Workbench &bench, const KernelCall &call,
                     Inputs inputs)
    : bench(bench), call(call), snapshots(call.trace->snapshots),
      tested{.function = call.dispatch.name, .runs = {std::move(inputs)}},
      judgements(snapshots.size()) {}

llvm::Error CallCheck::start() {
  enterPhase(Phase::Interpreting);
  judgements[call.source].emplace();
  return Reference::compute(functionAt(call.source), tested,
                            /*isCompiled=*/true)
      .moveInto(reference);
}

func::FuncOp CallCheck::functionAt(size_t index) const {
  return functionIn(snapshots[index].ir, tested.function);
}

const Judgement &CallCheck::at(size_t index) {
  std::optional<Judgement> &known = judgements[index];
  if (known)
    return *known;
  enterPhase(Phase::Interpreting);
  known = judgeIr(snapshots[index].ir,
                  [&](ModuleOp program) { return reference->judge(program); });
  if (known->difference && reference->meetsSpecialFloat())
    known = {Verdict::Unsupported,
             "the kernel meets a NaN or a denormal, which need not be kept"};
  return *known;
}

std::optional<size_t> CallCheck::findWrong(bool isForBlame) {
  auto isTooLong = [&](size_t index) {
    return StringRef(at(index).message).contains(kRunIsTooLong);
  };
  std::optional<size_t> wrong;
  for (right = snapshots.size() - 1; at(right).verdict != Verdict::Pass;
       right = isTooLong(right) ? findRunnableBefore(call.source, right,
                                                     isForBlame, isTooLong)
                                : right - 1)
    if (isFinding(at(right).verdict))
      wrong = right;
  return wrong;
}

const std::string &CallCheck::firstUnseen() const {
  return right + 1 < snapshots.size() ? snapshots[right + 1].author.step.pass
                                      : call.firstOfBackend;
}

Judgement CallCheck::blame(size_t wrong, ArrayRef<std::string> hints,
                           bool inFull) {
  Judgement finding = at(wrong);
  auto oracle = [&](ModuleOp program) { return reference->judge(program); };
  if (!inFull)
    finding.blame.emplace(Stage::Codegen);
  else if (right + 1 == wrong)
    blameStep(bench, *call.trace, wrong, oracle, finding);
  else
    blameStretch(*call.trace, right, wrong, finding);
  if (!finding.passCommand.empty())
    finding.blame->obeys = findObeyedHint(wrong, hints);
  CodegenEvidence &evidence =
      finding.blame->codegen.emplace(call.dispatch.name);
  if (!call.dispatch.pipeline.empty())
    evidence.pipeline = call.dispatch.pipeline;
  finding.message.insert(0, call.dispatch.name + ": ");
  return finding;
}

std::optional<ObeyedHint>
CallCheck::findObeyedHint(size_t wrong, ArrayRef<std::string> hints) const {
  auto oracle = [&](ModuleOp program) { return reference->judge(program); };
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
    auto earlier = llvm::seq(wrong - 1);
    size_t first = *std::partition_point(earlier.begin(), earlier.end(),
                                         std::not_fn(hasIt));
    if (first > 0)
      return {{hint, snapshots[first].author.step.pass}};
  }
  return std::nullopt;
}

std::optional<SymbolicRun>
CallCheck::runSymbolically(size_t index, uint64_t stepLimit) const {
  enterPhase(Phase::Proving);
  func::FuncOp function = functionAt(index);
  return function ? SymbolicRun::of(function, call.inputs, stepLimit)
                  : std::nullopt;
}

Proof CallCheck::askProver(size_t index) const {
  enterPhase(Phase::Proving);
  func::FuncOp before = functionAt(index - 1);
  func::FuncOp after = functionAt(index);
  return before && after
             ? bench.prover.proveStep(before, after).value_or(Proof())
             : Proof();
}

Proof CallCheck::proveAll(uint64_t stepLimit) const {
  constexpr unsigned kMostGaps = 3;
  size_t last = snapshots.size() - 1;
  size_t proved = call.source;
  for (unsigned gaps = 0; proved < last; ++gaps) {
    std::optional<SymbolicRun> before = runSymbolically(proved, stepLimit);
    auto refines = [&](size_t index) {
      std::optional<SymbolicRun> after = runSymbolically(index, stepLimit);
      return after && before->isRefinedBy(*after);
    };
    if (before && refines(last))
      break;
    if (!before || gaps == kMostGaps)
      return {};
    auto later = llvm::seq(proved + 1, last);
    proved = *std::partition_point(later.begin(), later.end(), refines);
    if (Proof gap = askProver(proved); gap.verdict != ProofVerdict::Proved)
      return gap;
  }
  return {ProofVerdict::Proved};
}

void CallCheck::addSteps(std::optional<size_t> wrong, uint64_t stepLimit,
                         std::vector<StepRecord> &steps) {
  auto add = [&](size_t index) -> StepRecord & {
    return steps.emplace_back(snapshots[index].author.step.pass, Stage::Codegen,
                              call.dispatch.name);
  };
  for (size_t index = 1; index <= call.source; ++index)
    add(index).obstacle = "the layout of a binding is not chosen yet";
  bool isDynamic = hasDynamicShape(functionAt(call.source));
  std::optional<SymbolicRun> before = runSymbolically(call.source, stepLimit);
  for (size_t index = call.source + 1; index < wrong.value_or(snapshots.size());
       ++index) {
    bool holds = !changesFunction(snapshots[index - 1].ir, snapshots[index].ir,
                                  tested.function);
    if (!holds) {
      std::optional<SymbolicRun> after = runSymbolically(index, stepLimit);
      holds = (before && after && before->isRefinedBy(*after)) ||
              askProver(index).verdict == ProofVerdict::Proved;
      before = std::move(after);
    }
    StepRecord &step = add(index);
    step.proof =
        holds && !isDynamic ? ProofVerdict::Proved : ProofVerdict::Unknown;
    step.bounded = holds && isDynamic;
    step.judged = holds || at(index).verdict == Verdict::Pass;
    if (!step.judged)
      step.obstacle = at(index).message;
  }
  if (wrong) {
    add(*wrong).judged = true;
    steps.back().proof = ProofVerdict::Refuted;
  }
}

} // namespace shapefuzz
