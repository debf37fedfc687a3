#include "oracle/interpreter/wide_reference.h"

#include "oracle/comparison.h"
#include "oracle/interpreter/float_arithmetic.h"

namespace shapefuzz {

using namespace mlir;
using Noise = Widening::Noise;

namespace {

constexpr uint64_t kNoisyRuns = 6;
/// Times how far an element moved in those runs, plus how far the median did.
constexpr double kSafetyFactor = 2;
/// These runs have no fast path.
constexpr uint64_t kMostSteps = 200'000'000;

std::optional<Evaluation>
evaluateWide(func::FuncOp function, const Inputs &inputs, Widening widening) {
  return llvm::expectedToOptional(evaluate(function, inputs,
                                           {.stepLimit = 8 * kMostSteps,
                                            .maySpeculate = true,
                                            .widening = widening}));
}

double valueAt(const Output &output, size_t position) {
  return output.tensor.type.toDouble(output.tensor.elements[position]);
}

/// Infinite for integers that differ, and where either is no number.
double distanceAt(const Output &one, const Output &other, size_t position) {
  if (!one.tensor.type.isFloat())
    return one.tensor.elements[position] == other.tensor.elements[position]
               ? 0
               : HUGE_VAL;
  double distance = std::abs(valueAt(one, position) - valueAt(other, position));
  return std::isnan(distance) ? HUGE_VAL : distance;
}

/// The output of that name, if there is one with the shape of `like`.
const Output *findLike(const std::optional<Evaluation> &evaluation,
                       StringRef name, const Output &like) {
  const Output *output = evaluation ? evaluation->find(name) : nullptr;
  return output && output->tensor.shape == like.tensor.shape ? output : nullptr;
}

bool isDefinedAt(const Output *output, size_t position) {
  return output && output->states[position] == ElementState::Defined;
}

/// An infinity or a NaN has no error bound, and so is often not judged.
bool isNoNumberAt(const Output *output, size_t position) {
  return output && output->states[position] <= ElementState::NotJudged &&
         output->tensor.type.isFloat() &&
         !std::isfinite(valueAt(*output, position));
}

double medianOfFinite(std::vector<double> numbers) {
  std::erase(numbers, HUGE_VAL);
  if (numbers.empty())
    return 0;
  auto middle = numbers.begin() + std::ssize(numbers) / 2;
  std::ranges::nth_element(numbers, middle);
  return *middle;
}

void setElement(Output &output, size_t position, const Output &from,
                double bound) {
  ElementType type = output.tensor.type;
  output.tensor.elements[position] =
      type.isFloat() ? type.fromDouble(valueAt(from, position))
                     : from.tensor.elements[position];
  output.states[position] = ElementState::Defined;
  output.errorBounds[position] = bound;
}

} // namespace

const WideReference::Tolerances &
WideReference::tolerancesFor(Noise noise, const Evaluation &plain) {
  auto [entry, isNew] = tolerances.try_emplace(noise);
  if (!isNew)
    return entry->second;
  std::vector<std::optional<Evaluation>> samples;
  samples.reserve(kNoisyRuns);
  for (uint64_t seed = 0; seed < kNoisyRuns; ++seed)
    samples.push_back(evaluateWide(original, *inputs, {noise, seed}));
  for (const auto &[name, narrow] : plain.outputs()) {
    std::vector<double> &spread =
        entry->second.emplace_back(narrow->states.size(), 0);
    const Output *middle = findLike(wide, name, *narrow);
    for (const std::optional<Evaluation> &sample : samples) {
      const Output *moved = findLike(sample, name, *narrow);
      for (auto [i, distance] : llvm::enumerate(spread))
        distance = isDefinedAt(middle, i) && isDefinedAt(moved, i)
                       ? std::max(distance, distanceAt(*middle, *moved, i))
                       : HUGE_VAL;
    }
    if (!middle || !narrow->tensor.type.isFloat())
      continue;
    for (auto [i, distance] : llvm::enumerate(spread))
      // Real rounding may all go one way, and may overflow.
      if (double real = distanceAt(*middle, *narrow, i);
          noise == Noise::Rounding || std::isinf(real))
        distance = std::max(distance, real);
    double typical = medianOfFinite(spread);
    const auto &format = interpreter::FloatFormat::of(narrow->tensor.type);
    for (auto [i, distance] : llvm::enumerate(spread))
      distance =
          kSafetyFactor * (distance + typical +
                           format.roundingError(std::abs(valueAt(*middle, i))));
  }
  return entry->second;
}

bool WideReference::tighten(Evaluation &expected, Evaluation &actual,
                            func::FuncOp compiled) {
  if (!std::exchange(hasTried, true) && expected.steps <= kMostSteps)
    wide = evaluateWide(original, *inputs, {});
  if (!wide)
    return false;
  std::optional<Evaluation> other =
      compiled ? evaluateWide(compiled, *inputs, {}) : std::nullopt;
  // A pass that emulates a type rounds after each op, as that type would.
  bool roundsMore = !other || other->narrowings > wide->narrowings;
  const Tolerances &allowed =
      tolerancesFor(roundsMore ? Noise::Rounding : Noise::Folding, expected);
  bool changed = false;
  for (auto [named, tolerance] : llvm::zip(expected.outputs(), allowed)) {
    Output &want = *expected.find(named.first);
    Output &got = *actual.find(named.first);
    const Output *wideWant = findLike(wide, named.first, want);
    const Output *wideGot = findLike(other, named.first, want);
    for (size_t i : findUncounted(want, got)) {
      if (!std::isfinite(tolerance[i]) ||
          got.states[i] > ElementState::NotJudged)
        continue;
      // Constants that were folded in the declared type leave the plain runs
      // equal, and another order of operations the wide ones.
      bool arePlainClose = distanceAt(want, got, i) <= tolerance[i];
      // No rounding loses a number in both types that noise hardly moves.
      bool isLost = isNoNumberAt(&got, i) && isNoNumberAt(wideGot, i);
      if (!arePlainClose && !isDefinedAt(wideGot, i) && !isLost)
        continue;
      setElement(want, i, arePlainClose ? want : *wideWant, tolerance[i]);
      setElement(got, i, arePlainClose ? got : *wideGot, 0);
      changed = true;
    }
  }
  return changed;
}

} // namespace shapefuzz
