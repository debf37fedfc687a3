#include "oracle/comparison.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace shapefuzz {
namespace {

bool agree(ElementType type, uint64_t expected, uint64_t actual, double bound) {
  if (expected == actual || !type.isFloat())
    return expected == actual;
  double want = type.toDouble(expected);
  double got = type.toDouble(actual);
  return (std::isnan(want) && std::isnan(got)) || std::abs(want - got) <= bound;
}

double boundAt(const Output &expected, const Output &actual, size_t position) {
  return expected.errorBounds[position] + actual.errorBounds[position];
}

std::string typeOf(const Output &output) {
  return formatType(output.tensor.shape, output.tensor.type);
}

std::string originOf(const Output &output, int64_t position) {
  for (const Output::Origin &origin : output.origins)
    if (origin.begin <= position && position < origin.end)
      return origin.text;
  return "";
}

/// Fills in `difference` for the element at `position`.
Difference describe(Difference difference, const Output &expected,
                    const Output &actual, size_t position) {
  ElementType type = expected.tensor.type;
  difference.index = coordinatesOf(position, expected.tensor.shape);
  difference.expected = type.format(expected.tensor.elements[position]);
  if (actual.states[position] != ElementState::Defined) {
    difference.actual = toString(actual.states[position]);
    difference.note = originOf(actual, position);
    return difference;
  }
  difference.actual = type.format(actual.tensor.elements[position]);
  if (double bound = boundAt(expected, actual, position); bound > 0)
    difference.note = llvm::formatv("the error bound is {0:e2}", bound);
  return difference;
}

void addMismatch(Comparison &comparison, Difference difference,
                 std::string expected, std::string actual) {
  ++comparison.judged;
  if (comparison.differing++ > 0)
    return;
  difference.expected = std::move(expected);
  difference.actual = std::move(actual);
  comparison.first = std::move(difference);
}

/// `actual` is null when the output is missing.
void addOutput(Comparison &comparison, const Difference &where,
               const Output &expected, const Output *actual) {
  Coverage &coverage = comparison.coverage.emplace_back();
  if (!actual || expected.tensor.type != actual->tensor.type ||
      expected.tensor.shape != actual->tensor.shape)
    return addMismatch(comparison, where, typeOf(expected),
                       actual ? typeOf(*actual) : "nothing");
  if (expected.states.empty())
    ++comparison.judged;
  for (size_t i = 0; i < expected.states.size(); ++i) {
    std::optional<bool> same = agreesAt(expected, *actual, i);
    comparison.judged += same.has_value();
    if (same == false && comparison.differing++ == 0)
      comparison.first = describe(where, expected, *actual, i);
    coverage.counted += expected.states[i] <= ElementState::NotJudged;
  }
  coverage.uncounted = findUncounted(expected, *actual).size();
  coverage.counted -= coverage.uncounted;
}

/// The finite values of an output of floats.
class Population {
public:
  explicit Population(const Output &output) {
    for (auto [bits, state] : llvm::zip(output.tensor.elements, output.states))
      if (double value = output.tensor.type.toDouble(bits);
          state <= ElementState::NotJudged && std::isfinite(value))
        values.push_back(value);
    llvm::sort(values);
  }

  /// Whether half of the other values are within `bound` of `value`. Where
  /// there is no other, as in a scalar or a splat, zero stands in for them, and
  /// for zero itself a small number.
  bool isCrowded(double value, double bound) const {
    constexpr double kSmallNumber = 0x1p-7;
    size_t equal = countWithin(value, 0);
    if (equal == values.size())
      return bound >= (value == 0 ? kSmallNumber : std::abs(value));
    return 2 * (countWithin(value, bound) - equal) >= values.size() - equal;
  }

private:
  size_t countWithin(double value, double distance) const {
    return llvm::upper_bound(values, value + distance) -
           llvm::lower_bound(values, value - distance);
  }

  std::vector<double> values;
};

void inherit(Output &output, const Output &from) {
  if (output.tensor.shape != from.tensor.shape)
    return;
  output.errorBounds = from.errorBounds;
  for (auto [state, other] : llvm::zip(output.states, from.states))
    if (state == ElementState::Defined && other == ElementState::NotJudged)
      state = other;
}

} // namespace

std::string Difference::str() const {
  std::string text = output;
  if (index && !index->empty())
    text += llvm::formatv(" at [{0}]", llvm::iterator_range(*index));
  text += ": expected " + expected + ", got " + actual;
  return note.empty() ? text : text + " (" + note + ")";
}

std::optional<bool> agreesAt(const Output &expected, const Output &actual,
                             size_t position) {
  if (expected.states[position] != ElementState::Defined ||
      actual.states[position] == ElementState::NotJudged)
    return std::nullopt;
  return actual.states[position] == ElementState::Defined &&
         agree(expected.tensor.type, expected.tensor.elements[position],
               actual.tensor.elements[position],
               boundAt(expected, actual, position));
}

std::vector<size_t> findUncounted(const Output &expected,
                                  const Output &actual) {
  std::vector<size_t> positions;
  std::optional<Population> population;
  for (size_t i = 0; i < expected.states.size(); ++i) {
    if (expected.states[i] > ElementState::NotJudged)
      continue;
    bool counts = expected.states[i] == ElementState::Defined &&
                  actual.states[i] != ElementState::NotJudged;
    if (double bound = boundAt(expected, actual, i); counts && bound > 0) {
      if (!population)
        population.emplace(expected);
      double value = expected.tensor.type.toDouble(expected.tensor.elements[i]);
      counts = !std::isfinite(value) || !population->isCrowded(value, bound);
    }
    if (!counts)
      positions.push_back(i);
  }
  return positions;
}

Comparison compare(const Evaluation &expected, const Evaluation &actual) {
  Comparison comparison;
  for (const auto &[name, output] : expected.outputs())
    addOutput(comparison, {name}, *output, actual.find(name));
  for (size_t i = expected.results.size(); i < actual.results.size(); ++i)
    addMismatch(comparison, {actual.outputs()[i].first}, "nothing",
                typeOf(actual.results[i]));
  if (const Output *calls = actual.find(kOrderOfCalls);
      calls && expected.effects.empty())
    addMismatch(comparison, {kOrderOfCalls}, "nothing", typeOf(*calls));
  return comparison;
}

void inheritUncertainty(Evaluation &onDevice, const Evaluation &interpreted) {
  for (const auto &[name, from] : interpreted.outputs())
    if (Output *output = onDevice.find(name))
      inherit(*output, *from);
}

} // namespace shapefuzz
