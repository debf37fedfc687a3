#include "check/large_check.h"

#include "check/changes.h"
#include "check/reference.h"
#include "check/samples.h"
#include "check/step_blame.h"
#include "oracle/interpreter/places.h"
#include "oracle/interpreter/window.h"
#include "process/messages.h"
#include "process/watchdog.h"

namespace shapefuzz {

using namespace mlir;
using llvm::Expected;

namespace {

/// IREE's targets allow 2^31 - 1 workgroups along an axis, and HIP takes no
/// launch with 2^32 threads along one.
std::optional<std::string> findExcess(const LargeCall &large) {
  for (auto [axis, workgroups, threads] :
       llvm::zip(StringRef("xyz"), large.workgroups, large.threads))
    if (workgroups > INT32_MAX || workgroups * threads > UINT32_MAX)
      return llvm::formatv(
          "it asks for {0:N} workgroups of {1} threads along {2}, and {3} "
          "launches fewer than 2^31 workgroups and 2^32 threads",
          workgroups, threads, axis, toString(large.chip));
  return std::nullopt;
}

/// The corners of the grid, where tiles are partial and indices largest, and
/// some others.
std::vector<Extent> chooseWorkgroups(const Extent &counts, int others) {
  std::set<Extent> chosen;
  for (int corner = 0; corner < 8; ++corner)
    chosen.insert({corner & 1 ? counts[0] - 1 : 0,
                   corner & 2 ? counts[1] - 1 : 0,
                   corner & 4 ? counts[2] - 1 : 0});
  std::mt19937_64 random(counts[0]);
  for (; others > 0; --others) {
    Extent id = counts;
    for (int64_t &index : id)
      index = static_cast<int64_t>(random() % index);
    chosen.insert(id);
  }
  return {chosen.begin(), chosen.end()};
}

struct Findings {
  Judgement judgement;
  Measurements measurements;
  double launched = 0;
  double workgroups = 0;
};

class LargeCallCheck {
public:
  LargeCallCheck(const Workbench &bench, const LargeCall &large,
                 Findings &findings)
      : bench(bench), large(large), snapshots(large.call.trace->snapshots),
        findings(findings), source(functionAt(large.call.source)) {}

  Judgement run(bool proves, bool assignsBlame) {
    for (const std::string &pass : large.call.changers)
      findings.measurements.passes[pass] = {.ran = 1, .changed = 1};
    Judgement judgement = sample();
    size_t proved = large.call.source;
    if (proves)
      proved = proveStart(judgement, assignsBlame);
    if (judgement.verdict != Verdict::Pass)
      judgement.message.insert(0, large.call.dispatch.name + ": ");
    if (!isFinding(judgement.verdict))
      return judgement;
    if (!judgement.blame)
      judgement.blame.emplace(Stage::Codegen).between = {
          proved + 1 < snapshots.size() ? snapshots[proved + 1].author.step.pass
                                        : large.call.firstOfBackend,
          "iree-hal-serialize-all-executables"};
    judgement.blame->codegen = {large.call.dispatch.name,
                                large.call.dispatch.pipeline};
    return judgement;
  }

private:
  func::FuncOp functionAt(size_t index) const {
    return functionIn(snapshots[index].ir, large.call.dispatch.name);
  }

  Judgement byProof(size_t before, ModuleOp later) {
    enterPhase(Phase::Proving);
    func::FuncOp after =
        later ? lookupFunction(later, large.call.dispatch.name) : nullptr;
    Proof proof = after ? bench.prover.proveStep(functionAt(before), after)
                              .value_or(Proof())
                        : Proof();
    if (proof.counterexample)
      return {.verdict = Verdict::IndexMismatch,
              .message = proof.counterexample->str(),
              .counterexample = proof.counterexample->arguments};
    return {proof.verdict == ProofVerdict::Proved ? Verdict::Pass
                                                  : Verdict::Unsupported};
  }

  /// Gives the last snapshot up to which the prover shows each pass to be
  /// right. If it refutes the next, that is the blame of `judgement`, or
  /// replaces it.
  size_t proveStart(Judgement &judgement, bool assignsBlame) {
    size_t proved = large.call.source;
    for (; proved + 1 < snapshots.size(); ++proved) {
      const Snapshot &next = snapshots[proved + 1];
      if (!changesFunction(snapshots[proved].ir, next.ir,
                           large.call.dispatch.name))
        continue;
      Judgement step = byProof(proved, next.ir.meaningOrNull());
      if (isFinding(step.verdict) && !isFinding(judgement.verdict))
        judgement = step;
      if (isFinding(step.verdict) && assignsBlame)
        blameStep(
            bench, *large.call.trace, proved + 1,
            [&](ModuleOp part) { return byProof(proved, part); }, judgement);
      if (step.verdict != Verdict::Pass)
        break;
      findings.measurements.passes[next.author.step.pass] = {
          .ran = 1, .changed = 1, .judged = 1, .proved = 1};
    }
    return proved;
  }

  Judgement sample() {
    if (std::optional<std::string> excess = findExcess(large))
      return {Verdict::WrongResult, "it cannot be launched: " + *excess};
    Expected<std::vector<interpreter::Store>> stores =
        interpreter::findStores(source.front());
    if (!stores)
      return judgementOf(stores.takeError());
    if (stores->empty() || llvm::is_contained(large.workgroups, 0))
      return {Verdict::Unsupported, "it stores nothing"};
    const interpreter::Store &first = stores->front();
    Expected<Inputs> inputs = chooseInputs(source, [&](const Inputs &tried) {
      return evaluateBufferAt(
          source, tried, first.binding.getArgNumber(),
          llvm::map_to_vector(someOf(countOf(first)), first.toBinding));
    });
    // The first workgroup has whole tiles, so none stores more.
    auto ofFirst =
        inputs ? large.launch(*inputs, Extent()) : inputs.takeError();
    if (!ofFirst)
      return failureOf(ofFirst.takeError());
    size_t mostStored = 1;
    for (const StoredElements &stored : *ofFirst)
      mostStored = std::max(mostStored, stored.positions.size());
    std::vector<Extent> chosen = chooseWorkgroups(
        large.workgroups, std::clamp<int>(32768 / mostStored, 1, 6));
    auto stored = large.launch(*inputs, chosen);
    if (!stored)
      return failureOf(stored.takeError());
    auto workgroups =
        static_cast<double>(large.workgroups[0]) *
        static_cast<double>(large.workgroups[1] * large.workgroups[2]);
    findings.workgroups += workgroups;
    Judgement judgement;
    double leastShare = 1;
    for (auto [number, elements] : llvm::enumerate(*stored)) {
      Output values =
          evaluationOf({std::move(elements.values)}, 0).results.front();
      values.positions = elements.positions;
      auto [seen, share] = judgeInParts(
          values,
          [&](ArrayRef<int64_t> part) {
            return evaluateBufferAt(source, *inputs, number, part);
          },
          "argument " + std::to_string(number),
          interpreter::shapeOf(source.getArgument(number)),
          /*budget=*/600'000'000);
      leastShare = std::min(leastShare, share);
      if (seen.verdict != Verdict::Pass && !isFinding(judgement.verdict))
        judgement = std::move(seen);
    }
    findings.launched += leastShare * static_cast<double>(chosen.size());
    judgement.emulatorOnly = isFinding(judgement.verdict);
    if (judgement.verdict != Verdict::Pass)
      return judgement;
    // A sample cannot show that no workgroup stores an element, only that some
    // must be left out.
    for (const interpreter::Store &store : *stores)
      if (unsigned number = store.binding.getArgNumber();
          static_cast<double>((*ofFirst)[number].positions.size()) *
                  workgroups <
              static_cast<double>(countOf(store)) ||
          !llvm::binary_search((*stored)[number].positions,
                               store.toBinding(countOf(store) - 1)))
        return {Verdict::Unsupported, "the sampled workgroups suggest that "
                                      "some elements are never stored"};
    return judgement;
  }

  static int64_t countOf(const interpreter::Store &store) {
    return llvm::product_of(interpreter::shapeOf(store.value), int64_t{1});
  }

  static Judgement failureOf(llvm::Error error) {
    Judgement judgement = judgementOf(std::move(error));
    judgement.emulatorOnly = isFinding(judgement.verdict);
    return judgement;
  }

  const Workbench &bench;
  const LargeCall &large;
  const std::vector<Snapshot> &snapshots;
  Findings &findings;
  func::FuncOp source;
};

Findings judgeCalls(const Workbench &bench, const CompileJob &job,
                    const CheckOptions &options) {
  Expected<std::vector<LargeCall>> calls = bench.target.findLargeCalls(job);
  if (!calls)
    return {{Verdict::Unsupported, toString(calls.takeError())}};
  Findings findings;
  for (auto [number, large] : llvm::enumerate(*calls)) {
    if (options.onProgress)
      options.onProgress(llvm::formatv("sampling dispatch {0} of {1}: {2}",
                                       number + 1, calls->size(),
                                       large.call.dispatch.name)
                             .str());
    if (Judgement judgement = LargeCallCheck(bench, large, findings)
                                  .run(options.prove, options.assignBlame);
        judgement.verdict != Verdict::Pass)
      findings.judgement = std::move(judgement);
    findings.judgement.device = large.device;
    if (isFinding(findings.judgement.verdict))
      break;
  }
  return findings;
}

} // namespace

Judgement judgeLargeKernels(const Workbench &bench, const CompileJob &job,
                            const CheckOptions &options,
                            Measurements &measurements) {
  enterPhase(Phase::Idle);
  ChildRecord record = WatchedChild(job.limit, [&](Channel parent) {
                         enterPhase(Phase::Interpreting);
                         parent.send(encode(judgeCalls(bench, job, options)));
                       }).finish();
  enterPhase(Phase::Interpreting);
  if (record.messages.empty())
    return judgementOf(record.explain());
  auto [judgement, counted, launched, workgroups] =
      decode<Findings>(record.messages.front());
  measurements.passes.merge(counted.passes);
  measurements.onDevice = launched > 0 && isConclusion(judgement.verdict);
  if (launched > 0)
    judgement.sampled = launched / workgroups;
  if (judgement.verdict == Verdict::Pass && launched == 0)
    return {Verdict::Unsupported, "it launches no kernel"};
  if (judgement.verdict == Verdict::Pass)
    judgement.message = llvm::formatv(
        "the elements of {0:F1} of {1:F0} workgroups were sampled, and agreed",
        launched, workgroups);
  return judgement;
}

} // namespace shapefuzz
