#include "check/samples.h"

#include "mlir/IR/TypeUtilities.h"
#include "oracle/comparison.h"
#include "process/watchdog.h"

#include <random>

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

bool mostlyCounts(const Comparison &comparison) {
  return comparison.coverage.front().counted >=
             comparison.coverage.front().uncounted &&
         comparison.judged > 0;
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

} // namespace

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
    } else if (!run->metSpecialFloat && (run->results.front().states.empty() ||
                                         mostlyCounts(compare(*run, *run)))) {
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

std::vector<int64_t> someOf(int64_t count) {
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

Output partOf(const Output &sample, ArrayRef<int64_t> positions) {
  Output part{{sample.tensor.type, {std::ssize(positions)}}};
  for (int64_t position : positions) {
    size_t slot = llvm::lower_bound(sample.positions, position) -
                  sample.positions.begin();
    part.tensor.elements.push_back(sample.tensor.elements[slot]);
    part.states.push_back(sample.states[slot]);
    part.errorBounds.push_back(sample.errorBounds[slot]);
  }
  part.positions = positions;
  return part;
}

std::pair<Judgement, double> judgeInParts(const Output &sample,
                                          ElementSource expectedAt,
                                          const std::string &output,
                                          ArrayRef<int64_t> shape,
                                          uint64_t budget) {
  constexpr uint64_t kStepsToSetUp = 200'000;
  // A part of a long reduction costs some 100,000 steps for each element.
  size_t length = std::min<uint64_t>(4096, budget / 100'000);
  size_t parts = llvm::divideCeil(sample.positions.size(), length);
  size_t turn = 0;
  for (uint64_t steps = 0; turn < parts && (steps < budget || turn < 2);
       ++turn) {
    size_t start = length * (turn % 2 == 0 ? turn / 2 : parts - 1 - turn / 2);
    ArrayRef part =
        ArrayRef(sample.positions).drop_front(start).take_front(length);
    enterPhase(Phase::Interpreting);
    Expected<Evaluation> expected = expectedAt(part);
    if (!expected)
      return {{Verdict::Unsupported, toString(expected.takeError())}, 0};
    steps += expected->steps + kStepsToSetUp;
    if (Judgement seen = judgeElements(*expected, {{partOf(sample, part)}},
                                       output, part, shape);
        seen.verdict != Verdict::Pass)
      return {seen, 1};
  }
  return {{},
          parts == 0 ? 1
                     : static_cast<double>(turn) / static_cast<double>(parts)};
}

} // namespace shapefuzz
