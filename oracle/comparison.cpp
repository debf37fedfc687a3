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
  }
}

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
  std::string text = llvm::formatv(
      "{0} {1}", place == Place::Result ? "result" : "argument", number);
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

Comparison compare(const Evaluation &expected, const Evaluation &actual) {
  Comparison comparison;
  for (unsigned i = 0; i < expected.results.size(); ++i)
    addOutput(comparison, {Difference::Place::Result, i}, expected.results[i],
              i < actual.results.size() ? &actual.results[i] : nullptr);
  for (unsigned i = expected.results.size(); i < actual.results.size(); ++i)
    addMismatch(comparison, {Difference::Place::Result, i}, "nothing",
                typeOf(actual.results[i]));
  for (unsigned i = 0; i < expected.arguments.size(); ++i) {
    if (!expected.arguments[i])
      continue;
    bool present = i < actual.arguments.size() && actual.arguments[i];
    addOutput(comparison, {Difference::Place::Argument, i},
              *expected.arguments[i],
              present ? &*actual.arguments[i] : nullptr);
  }
  return comparison;
}

void inheritUncertainty(Evaluation &onDevice, const Evaluation &interpreted) {
  for (auto [output, from] : llvm::zip(onDevice.results, interpreted.results))
    inherit(output, from);
  for (auto [output, from] :
       llvm::zip(onDevice.arguments, interpreted.arguments))
    if (output && from)
      inherit(*output, *from);
}

} // namespace shapefuzz
