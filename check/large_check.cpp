#include "check/large_check.h"

#include "check/changes.h"
#include "check/reference.h"
#include "check/step_blame.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracle/comparison.h"
#include "oracle/interpreter/places.h"
#include "oracle/interpreter/window.h"
#include "process/messages.h"
#include "process/watchdog.h"

namespace shapefuzz {

using namespace mlir;
using llvm::Expected;

namespace {

/// The period of the inputs is a prime, so an index that is off by a power of
/// two or by a stride reads another element.
constexpr int64_t kPeriod = 65521;
/// From the most telling to the most likely to stay exact and defined.
constexpr std::pair<int64_t, int64_t> kRanges[] = {
    {-7, 7}, {-2, 2}, {-1, 1}, {1, 4}, {0, 1}};

using Positions = std::vector<int64_t>;
using Sampler = function_ref<Expected<Evaluation>(const Inputs &)>;

bool mostlyCounts(const Comparison &comparison) {
  return comparison.coverage.front().counted >=
             comparison.coverage.front().uncounted &&
         comparison.judged > 0;
}

/// The first inputs on which a sample is exact, or else on which it counts.
Expected<Inputs> chooseInputs(func::FuncOp function, Sampler sample) {
  std::optional<Inputs> inexact;
  std::string whyNot =
      "its sampled elements rest on how inexact floats were rounded";
  for (auto [low, high] : kRanges) {
    Inputs inputs;
    for (Type type : function.getArgumentTypes()) {
      std::optional<ElementType> element =
          ElementType::of(getElementTypeOrSelf(type));
      if (!element)
        return makeError(Verdict::Unsupported,
                         "an argument has an unknown type");
      inputs.push_back(
          makeUpTensor(*element, kPeriod, low, high, inputs.size()));
    }
    enterPhase(Phase::Interpreting);
    Expected<Evaluation> run = sample(inputs);
    if (!run) {
      VerdictError failure = takeVerdict(run.takeError());
      whyNot = failure.text;
      if (failure.verdict != Verdict::UndefinedInput)
        break;
    } else if (!run->metSpecialFloat && mostlyCounts(compare(*run, *run))) {
      if (llvm::all_of(run->results.front().errorBounds,
                       [](double bound) { return bound == 0; }))
        return inputs;
      inexact = inexact.value_or(inputs);
    }
  }
  if (inexact)
    return *inexact;
  return makeError(Verdict::Unsupported, whyNot);
}

/// `pass`, `wrong-result` or `unsupported`, for one flat result each.
Judgement judgeElements(const Evaluation &expected, const Evaluation &actual,
                        const std::string &output, ArrayRef<int64_t> positions,
                        ArrayRef<int64_t> shape) {
  Comparison comparison = compare(expected, actual);
  if (expected.metSpecialFloat ||
      (comparison.differing == 0 && !mostlyCounts(comparison)))
    return {Verdict::Unsupported,
            "the sampled elements of " + output +
                " meet a NaN, or rest on how inexact floats were rounded"};
  if (comparison.differing == 0)
    return {};
  Difference first = *comparison.first;
  first.output = output;
  first.index =
      coordinatesOf(positions[first.index.value_or(Shape{0}).front()], shape);
  return {.verdict = Verdict::WrongResult,
          .message = llvm::formatv("{0}; {1} of {2} sampled elements differ",
                                   first.str(), comparison.differing,
                                   comparison.judged),
          .difference =
              FirstDifference{output,
                              {first.index->begin(), first.index->end()},
                              first.expected,
                              first.actual}};
}

/// Short runs at both ends, in the middle and at random.
Positions someOf(int64_t count) {
  constexpr int64_t kRun = 24;
  std::mt19937_64 random(count);
  std::set<int64_t> positions;
  for (int64_t start : {int64_t{0}, count - kRun, count / 2 - kRun / 2,
                        static_cast<int64_t>(random() % count),
                        static_cast<int64_t>(random() % count)})
    for (int64_t position = std::max<int64_t>(start, 0);
         position < std::min(start + kRun, count); ++position)
      positions.insert(position);
  return {positions.begin(), positions.end()};
}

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
      auto [seen, share] = judgeStored(
          *inputs, number, std::move(elements.values), elements.positions);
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

  /// Compares one part of the elements after another, from both ends, for as
  /// long as a budget lasts. Gives the share that it got to.
  std::pair<Judgement, double> judgeStored(const Inputs &inputs,
                                           unsigned argument,
                                           ModuleResult values,
                                           ArrayRef<int64_t> positions) {
    constexpr size_t kPart = 4096;
    constexpr uint64_t kBudget = 600'000'000;
    const Output all = evaluationOf({std::move(values)}, 0).results.front();
    size_t parts = llvm::divideCeil(positions.size(), kPart);
    size_t turn = 0;
    for (uint64_t steps = 0; turn < parts && (steps < kBudget || turn < 2);
         ++turn) {
      size_t start = kPart * (turn % 2 == 0 ? turn / 2 : parts - 1 - turn / 2);
      ArrayRef part = positions.drop_front(start).take_front(kPart);
      enterPhase(Phase::Interpreting);
      Expected<Evaluation> expected =
          evaluateBufferAt(source, inputs, argument, part);
      if (!expected)
        return {{Verdict::Unsupported, toString(expected.takeError())}, 0};
      steps += expected->steps;
      Output stored = Output::exactly(
          {all.tensor.type,
           {std::ssize(part)},
           ArrayRef(all.tensor.elements).slice(start, part.size())});
      stored.states = ArrayRef(all.states).slice(start, part.size());
      if (Judgement seen =
              judgeElements(*expected, {{std::move(stored)}},
                            "argument " + std::to_string(argument), part,
                            interpreter::shapeOf(source.getArgument(argument)));
          seen.verdict != Verdict::Pass)
        return {seen, 1};
    }
    return {{},
            parts == 0
                ? 1
                : static_cast<double>(turn) / static_cast<double>(parts)};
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

Judgement compareSamples(func::FuncOp original, ModuleOp later) {
  func::FuncOp function =
      later ? lookupFunction(later, original.getName()) : nullptr;
  if (!function || function.getFunctionType() != original.getFunctionType())
    return {Verdict::Unsupported, "the signature changed"};
  size_t compared = 0;
  auto compareAt = [&](auto evaluateAt, unsigned number, Type type,
                       const std::string &name) -> Judgement {
    auto shaped = dyn_cast<ShapedType>(type);
    if (!shaped || !shaped.hasStaticShape() || shaped.getNumElements() == 0)
      return {Verdict::Unsupported, name + " has no static shape"};
    Positions positions = someOf(shaped.getNumElements());
    compared += positions.size();
    Expected<Inputs> inputs = chooseInputs(original, [&](const Inputs &tried) {
      return evaluateAt(original, tried, number, positions);
    });
    Expected<Evaluation> actual =
        inputs ? evaluateAt(function, *inputs, number, positions)
               : inputs.takeError();
    if (!actual)
      return {Verdict::Unsupported, toString(actual.takeError())};
    return judgeElements(
        llvm::cantFail(evaluateAt(original, *inputs, number, positions)),
        *actual, name, positions, shaped.getShape());
  };
  Judgement judgement;
  for (auto [number, type] : llvm::enumerate(original.getResultTypes()))
    if (judgement.verdict == Verdict::Pass)
      judgement =
          isa<RankedTensorType>(type)
              ? compareAt(evaluateResultAt, number, type,
                          "result " + std::to_string(number))
              : Judgement{Verdict::Unsupported, "a result is no tensor"};
  for (auto [number, type] : llvm::enumerate(original.getArgumentTypes()))
    if (judgement.verdict == Verdict::Pass && isa<BaseMemRefType>(type))
      judgement = compareAt(evaluateBufferAt, number, type,
                            "argument " + std::to_string(number));
  if (judgement.verdict != Verdict::Pass)
    return judgement;
  if (compared == 0)
    return {Verdict::Unsupported, "the function has no result to compare"};
  return {Verdict::Pass, "it is too large to run, and " +
                             std::to_string(compared) +
                             " sampled elements agreed"};
}

} // namespace shapefuzz
