#include "oracle/prover/confirmation.h"

#include "core/verdict.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracle/comparison.h"
#include "oracle/effects.h"
#include "oracle/interpreter/interpreter.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace mlir;

namespace shapefuzz {
namespace {

using namespace encoding;

/// Larger inputs would make a report that nobody can read or store.
constexpr int64_t kMaxInputElements = 1 << 20;
constexpr uint64_t kArenaSteps = 4'000'000;

std::string formatIndex(ArrayRef<int64_t> index) {
  return llvm::formatv("[{0}]", llvm::make_range(index.begin(), index.end()));
}

enum class Filling {
  /// The candidate's own elements, amid distinct ones.
  Suggested,
  Distinct,
  /// Small and signed, so that long sums of floats stay exact.
  Small,
  /// Exactly the sparse argument, which avoids most undefined behaviour.
  Sparse,
};

Tensor fill(const SparseArgument &argument, Filling filling,
            std::mt19937_64 &random) {
  Tensor tensor{argument.type, argument.shape};
  int64_t count = *countElements(argument.shape);
  // A prime period that the type holds exactly, so that no stride hides in it.
  int64_t period = argument.type.width <= 16 ? 251 : 1'000'003;
  int64_t first = static_cast<int64_t>(random() % 7);
  for (int64_t position = 0; position < count; ++position) {
    int64_t value = filling == Filling::Sparse ? 1
                    : filling == Filling::Small || argument.type.width == 1
                        ? static_cast<int64_t>(random() % 5) - 2
                        : 1 + (first + position) % period;
    tensor.elements.push_back(argument.type.fromInteger(value));
  }
  bool isIndexScalar = argument.shape.empty() && !argument.type.isFloat();
  if (isIndexScalar || filling == Filling::Suggested ||
      filling == Filling::Sparse)
    for (const auto &[index, bits] : argument.elements) {
      int64_t position = 0;
      for (auto [coordinate, size] : llvm::zip(index, argument.shape))
        position = position * size + coordinate;
      tensor.elements[position] = bits;
    }
  return tensor;
}

std::string describe(const Tensor &input) {
  constexpr size_t kShown = 16;
  std::string text = formatType(input.shape, input.type) + "=";
  llvm::ListSeparator space(" ");
  for (uint64_t bits : ArrayRef(input.elements).take_front(kShown))
    text += StringRef(space).str() + input.type.format(bits);
  return input.elements.size() > kShown ? text + " ..." : text;
}

std::string describe(const SparseArgument &argument) {
  std::string text = formatType(argument.shape, argument.type);
  if (argument.shape.empty())
    return text + "=" + argument.type.format(argument.elements.at({}));
  text += ": ";
  for (const auto &[index, bits] : argument.elements)
    text += argument.type.format(bits) + " at " + formatIndex(index) + ", ";
  return text + (argument.elements.empty() ? "1 everywhere" : "1 elsewhere");
}

Counterexample undefinedBehaviour(const std::string &what) {
  return {.expected = "defined behaviour", .actual = what};
}

/// Nothing if `before` is undefined or the two agree.
llvm::Expected<std::optional<Counterexample>>
runBoth(func::FuncOp before, func::FuncOp after, const Inputs &inputs,
        EvaluationOptions options) {
  options.isOriginal = true;
  llvm::Expected<Evaluation> expected = evaluate(before, inputs, options);
  options.isOriginal = false;
  options.maySpeculate = true;
  llvm::Expected<Evaluation> actual =
      expected ? evaluate(after, inputs, options) : Evaluation{};
  bool isFirstAtFault = !expected;
  if (!expected || !actual) {
    VerdictError error =
        takeVerdict(llvm::joinErrors(expected.takeError(), actual.takeError()));
    if (error.verdict != Verdict::UndefinedInput)
      return makeError(error.verdict, error.text);
    if (isFirstAtFault)
      return std::nullopt;
    return undefinedBehaviour(error.text);
  }
  // A pass may make a global private.
  std::erase_if(expected->globals, [&](const auto &global) {
    return !actual->globals.contains(global.first);
  });
  std::optional<Difference> first = compare(*expected, *actual).first;
  if (!first)
    return std::nullopt;
  return Counterexample{.output = first->output,
                        .index = first->index.value_or(Shape{}),
                        .expected = first->expected,
                        .actual = first->actual};
}

/// Whether undefined behaviour in `op` counts whenever the op runs. That of a
/// speculated op does not, if only ops in other blocks use its results.
bool surelyCounts(Operation *op) {
  if (isDivision(op))
    return true;
  SetVector<Operation *> reached;
  reached.insert(op);
  for (size_t next = 0; next < reached.size(); ++next) {
    if (reached[next]->getNumResults() == 0 ||
        effectOf(reached[next]) != Effect::None)
      return true;
    for (Operation *user : reached[next]->getUsers())
      if (user->getBlock() == op->getBlock())
        reached.insert(user);
  }
  return false;
}

/// With every argument a constant, only counters are left as variables.
class ConcreteLedger : public PairLedger {
public:
  ConcreteLedger(logic::Solver &solver, const logic::Effort &effort)
      : solver(solver), effort(effort) {}

  void assume(Term fact) override { factsHold = factsHold && proves(fact); }
  void forbid(const Violation &violation, Operation *op,
              StringRef cause) override {
    if (undefined || violation.exact->hasApply || !surelyCounts(op))
      return;
    logic::Answer answer = solver.solve(violation.exact, effort);
    if (answer.status == logic::Satisfiability::Satisfiable &&
        answer.model.evaluate(violation.exact) == 1)
      undefined = "undefined behaviour in " + encoding::describe(op) + ": " +
                  cause.str();
  }
  bool isAssumed(Term) const override { return false; }
  bool proves(Term condition) override {
    return solver.solve(!condition, effort).isUnsatisfiable();
  }
  void forbidDifference(const Violation &, Operation *) override {
    factsHold = false;
  }
  void inScope(function_ref<void()>) override { factsHold = false; }

  bool factsHold = true;
  std::optional<std::string> undefined;

private:
  logic::Solver &solver;
  const logic::Effort &effort;
};

Terms termsOf(Vocabulary &words, ArrayRef<int64_t> values) {
  return llvm::map_to_vector<4>(
      values, [&](int64_t value) { return words.arena.number(value); });
}

Array arrayOf(Vocabulary &words, const SparseArgument &argument) {
  auto constant = [&](uint64_t bits) {
    return words.arena.number(fromBits(bits, argument.type));
  };
  return words.makeArray(termsOf(words, argument.shape), [&](TermRange index) {
    Term value = constant(argument.type.fromInteger(1));
    for (const auto &[at, bits] : argument.elements) {
      Term isThere = value.number(1);
      for (auto [coordinate, wanted] : llvm::zip(index, at))
        isThere = isThere && isZero(coordinate - wanted);
      value = select(isThere, constant(bits), value);
    }
    return Scalar::of(value);
  });
}

std::optional<Shape> shapeOf(const Array &array) {
  Shape shape;
  for (Term size : array.sizes) {
    if (!size.constant() || !Range::ofSigned(64).contains(size->range))
      return std::nullopt;
    shape.push_back(static_cast<int64_t>(*size.constant()));
  }
  return shape;
}

std::optional<Evaluation> evaluateElement(Vocabulary &words, Scalar element,
                                          Type type) {
  if (!element.poison.constant())
    return std::nullopt;
  bool isPoison = element.poison.is(1);
  std::optional<Output> output = words.functions.interpret(
      isPoison ? element.value.number(0) : element.value, type);
  if (!output)
    return std::nullopt;
  if (isPoison)
    output->states[0] = ElementState::Poison;
  return Evaluation{.results = {*output}};
}

std::optional<Counterexample> compareElement(Vocabulary &words,
                                             const OutputPair &output,
                                             const Shape &index) {
  std::optional<ElementType> type = encodedElementOf(output.type);
  std::optional<Shape> expectedShape = shapeOf(output.expected);
  std::optional<Shape> actualShape = shapeOf(output.actual);
  if (!type || !expectedShape || !actualShape)
    return std::nullopt;
  if (expectedShape != actualShape)
    return Counterexample{.output = output.name,
                          .expected = formatType(*expectedShape, *type),
                          .actual = formatType(*actualShape, *type)};
  Terms at = termsOf(words, index);
  if (at.size() != output.expected.rank() ||
      !output.expected.contains(at).is(1))
    return std::nullopt;
  Type scalarType = getElementTypeOrSelf(output.type);
  auto expected = evaluateElement(words, output.expected.at(at), scalarType);
  auto actual = evaluateElement(words, output.actual.at(at), scalarType);
  std::optional<Difference> first =
      expected && actual ? compare(*expected, *actual).first : std::nullopt;
  if (!first)
    return std::nullopt;
  return Counterexample{.output = output.name,
                        .index = index,
                        .expected = first->expected,
                        .actual = first->actual};
}

} // namespace

std::string Counterexample::str() const {
  std::string place = output;
  if (!index.empty())
    place += " at " + formatIndex(index);
  return (place.empty() ? "" : place + ": ") + "expected " + expected +
         ", got " + actual;
}

llvm::Expected<std::optional<Counterexample>>
confirmByInterpreter(func::FuncOp before, func::FuncOp after,
                     const Candidate &candidate, uint64_t stepLimit) {
  for (const SparseArgument &argument : candidate.arguments)
    if (countElements(argument.shape).value_or(INT64_MAX) > kMaxInputElements)
      return makeError(Verdict::Unsupported, "an input is too large to run");
  if (!candidate.namedValues.empty())
    return makeError(Verdict::Unsupported, "a GPU id comes from outside");
  std::mt19937_64 random; // NOLINT(bugprone-random-generator-seed)
  for (Filling filling : {Filling::Distinct, Filling::Suggested, Filling::Small,
                          Filling::Sparse}) {
    Inputs inputs;
    for (const SparseArgument &argument : candidate.arguments)
      inputs.push_back(fill(argument, filling, random));
    auto found = runBoth(before, after, inputs, {.stepLimit = stepLimit});
    if (!found)
      return found.takeError();
    if (std::optional<Counterexample> &example = *found) {
      for (const Tensor &input : inputs)
        example->arguments.push_back(describe(input));
      example->inputs = std::move(inputs);
      return found;
    }
  }
  return std::nullopt;
}

std::optional<Counterexample>
confirmByElement(func::FuncOp before, func::FuncOp after,
                 const Pairing &pairing, const Candidate &candidate,
                 logic::Solver &solver, const logic::Effort &effort) {
  if (!pairing.partners.empty())
    return std::nullopt;
  Vocabulary words(kArenaSteps, /*keepFloats=*/true);
  for (const auto &[name, value] : candidate.namedValues)
    words.namedVariables[name] = words.arena.number(value);
  SmallVector<Array, 4> arguments;
  for (const SparseArgument &argument : candidate.arguments)
    arguments.push_back(arrayOf(words, argument));
  ConcreteLedger ledger(solver, effort);
  auto outputs = llvm::expectedToOptional(encodePair(
      before, after, pairing, Role::After, arguments, words, ledger));
  if (!outputs || !ledger.factsHold)
    return std::nullopt;

  std::optional<Counterexample> example;
  if (ledger.undefined)
    example = undefinedBehaviour(*ledger.undefined);
  else if (candidate.output && !(*outputs)[*candidate.output].expected.buffer)
    example =
        compareElement(words, (*outputs)[*candidate.output], candidate.index);
  if (!example || words.arena.isExhausted())
    return std::nullopt;
  for (const SparseArgument &argument : candidate.arguments)
    example->arguments.push_back(describe(argument));
  for (const auto &[name, value] : candidate.namedValues)
    example->arguments.push_back(name + "=" + logic::toString(value));
  return example;
}

} // namespace shapefuzz
