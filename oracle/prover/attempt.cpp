#include "oracle/prover/attempt.h"

#include "oracle/prover/facts.h"
#include "oracle/prover/logic/propagation.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace shapefuzz {
namespace {

using namespace encoding;
using logic::Answer;
using logic::Model;
using logic::Satisfiability;

/// What a query is about.
struct Topic {
  /// Completes "whether ...". It is called only for a query that stays open.
  function_ref<std::string()> text;
  std::optional<size_t> output;
  TermRange index;
};

class Attempt : public PairLedger {
public:
  Attempt(func::FuncOp before, func::FuncOp after, const Pairing &pairing,
          const AttemptOptions &options, logic::Solver &solver)
      : before(before), after(after), pairing(pairing), options(options),
        solver(solver), words(options.termSteps, /*keepFloats=*/false) {}

  Proof run();

  void assume(Term fact) override { facts.add(fact); }
  bool isAssumed(Term condition) const override {
    return facts.contains(condition);
  }
  bool proves(Term condition) override {
    return solveWithFacts(!condition).isUnsatisfiable();
  }
  void forbid(const Violation &violation, Operation *op,
              StringRef cause) override {
    check(violation,
          {[&] { return describe(op) + " is defined (" + cause.str() + ")"; }});
  }
  void forbidDifference(const Violation &violation, Operation *op) override {
    check(violation,
          {[&] { return describe(op) + " gets the same operands"; }});
  }
  void inScope(function_ref<void()> body) override {
    size_t outer = facts.size();
    body();
    facts.truncate(outer);
  }

private:
  void makeArguments();
  void specializeArguments();
  Answer solveWithFacts(Term formula);
  void check(const Violation &violation, const Topic &topic);
  bool tryToRefute(Term formula, Term exact, const Topic &topic);
  bool confirm(Model &model, const Topic &topic);
  std::optional<SparseArgument> argumentIn(Model &model, size_t number);
  void leaveOpen(const std::string &reason);

  func::FuncOp before;
  func::FuncOp after;
  const Pairing &pairing;
  const AttemptOptions &options;
  logic::Solver &solver;
  Vocabulary words;
  Facts facts;
  std::vector<Array> arguments;
  std::vector<unsigned> argumentSymbols;
  unsigned openQueries = 0;
  Proof proof;
};

void Attempt::makeArguments() {
  for (Type type : before.getArgumentTypes()) {
    Terms sizes = words.unknownSizes(
        type, options.bound ? *options.bound : Vocabulary::kMaxElements);
    argumentSymbols.push_back(words.arena.newSymbol());
    arguments.push_back(
        words.unknownElements(encodedElementOf(type).value_or(ElementType{}),
                              sizes, argumentSymbols.back()));
    if (options.bound && type.isIndex())
      arguments.back().element.value = words.arena.variable(
          argumentSymbols.back(), {-*options.bound, *options.bound});
  }
}

/// Much of what the first function needs is that sizes agree or are large
/// enough. Built into the arguments, that simplifies every term.
void Attempt::specializeArguments() {
  llvm::DenseSet<const logic::Node *> unknowns;
  for (auto [type, argument] :
       llvm::zip(before.getArgumentTypes(), arguments)) {
    for (Term size : argument.sizes)
      if (!size.constant())
        unknowns.insert(size.get());
    if (type.isIndex())
      unknowns.insert(argument.element.value.get());
  }
  if (unknowns.empty())
    return;
  assumeDefined(before, pairing, arguments, words, *this);
  Terms needs = conjunctsOf(facts.withAll(words.arena.number(1)));
  facts.truncate(0);
  llvm::erase_if(needs, [&](Term need) {
    return need->hasApply || llvm::any_of(nodesOf(need), [&](Term node) {
             return node->kind == logic::Kind::Variable &&
                    !unknowns.contains(node.get());
           });
  });
  logic::Propagation propagation(allOf(words.arena, needs));
  facts.add(propagation.formula);
  for (auto [type, argument, symbol] :
       llvm::zip(before.getArgumentTypes(), arguments, argumentSymbols)) {
    if (argument.rank() == 0) {
      argument.element.value = propagation.rewrite(argument.element.value);
      continue;
    }
    Terms sizes = llvm::map_to_vector<4>(
        argument.sizes, [&](Term size) { return propagation.rewrite(size); });
    words.limitProducts(sizes);
    argument = words.unknownElements(*encodedElementOf(type), sizes, symbol);
  }
}

/// The facts bring in more variables, so it first tries without them.
Answer Attempt::solveWithFacts(Term formula) {
  if (formula.is(0) || facts.contains(!formula))
    return {Satisfiability::Unsatisfiable};
  Term informed = facts.withRelevant(formula);
  if (informed != formula) {
    logic::Effort quick = options.effort;
    quick.resourceLimit = 0;
    if (Answer answer = solver.solve(formula, quick); answer.isUnsatisfiable())
      return answer;
  }
  return solver.solve(informed, options.effort);
}

void Attempt::check(const Violation &violation, const Topic &topic) {
  if (proof.counterexample || openQueries >= options.maxOpenQueries ||
      violation.exact.is(0) || facts.contains(!violation.exact))
    return;
  Answer answer = solveWithFacts(violation.possible);
  if (answer.isUnsatisfiable())
    return;
  // A difference in indices is nearly always one in values, and far easier to
  // find.
  if (!answer.isUnknown() &&
      tryToRefute(violation.possible, violation.exact, topic))
    return;
  if (violation.exact != violation.possible) {
    Term formula = violation.exact && violation.possible;
    answer = solveWithFacts(formula);
    if (answer.isUnsatisfiable() ||
        (!answer.isUnknown() && tryToRefute(formula, formula, topic)))
      return;
  }
  leaveOpen(answer.isUnknown()
                ? "the solver reached its limit on whether " + topic.text()
                : "could not prove that " + topic.text() +
                      ", and evaluation confirmed no difference");
}

/// Asks for small arguments first, so that the interpreter can run them.
bool Attempt::tryToRefute(Term formula, Term exact, const Topic &topic) {
  constexpr Int kSmall = 16;
  formula = facts.withAll(formula);
  Term small = formula;
  for (const Array &argument : arguments)
    for (Term size : argument.sizes)
      if (!size.constant())
        small = small && size <= size.number(kSmall);
  for (Term query : {small, formula}) {
    Answer answer = solver.solve(query, options.effort);
    // Evaluation fills in the elements that are read.
    if (answer.status == Satisfiability::Satisfiable &&
        answer.model.evaluate(query && exact) && confirm(answer.model, topic))
      return true;
    if (small == formula)
      break;
  }
  return false;
}

std::optional<Shape> valuesIn(Model &model, TermRange terms) {
  Shape values;
  for (Term term : terms) {
    std::optional<Int> value = model.evaluate(term);
    if (!value || *value < 0 || *value > INT64_MAX)
      return std::nullopt;
    values.push_back(static_cast<int64_t>(*value));
  }
  return values;
}

/// A model need not keep to what Vocabulary::limitProducts assumes.
bool isTooLarge(ArrayRef<int64_t> shape) {
  uint64_t product = 1;
  for (int64_t size : shape)
    product =
        llvm::SaturatingMultiply<uint64_t>(product, std::max<int64_t>(size, 1));
  return product > Vocabulary::kMaxElements;
}

std::optional<SparseArgument> Attempt::argumentIn(Model &model, size_t number) {
  const Array &array = arguments[number];
  std::optional<ElementType> type =
      encodedElementOf(before.getArgumentTypes()[number]);
  std::optional<Shape> shape = valuesIn(model, array.sizes);
  if (!type || !shape || (!isStatic(array.sizes) && isTooLarge(*shape)))
    return std::nullopt;
  SparseArgument argument{*type, *shape};
  // To the solver a float is only a name, so equal names get equal small
  // values.
  auto bitsOf = [&](Int value) {
    return type->isFloat()
               ? type->fromInteger(static_cast<int64_t>(value % 127))
               : toBits(value, *type);
  };
  if (shape->empty())
    argument.elements[{}] = bitsOf(*model.evaluate(array.element.value));
  Terms sizes = llvm::map_to_vector<4>(
      *shape, [&](int64_t size) { return words.arena.number(size); });
  for (const auto &[key, value] : model.functions[argumentSymbols[number]]) {
    Terms at = llvm::map_to_vector<4>(
        key, [&](Int each) { return words.arena.number(each); });
    if (at.size() != sizes.size())
      at = delinearize(at.front(), sizes);
    std::optional<Shape> index = valuesIn(model, at);
    if (index && llvm::equal(*index, *shape, std::less<>()))
      argument.elements[*index] = bitsOf(value);
  }
  return argument;
}

bool Attempt::confirm(Model &model, const Topic &topic) {
  Candidate candidate{.output = topic.output,
                      .index = valuesIn(model, topic.index).value_or(Shape{})};
  for (size_t number = 0; number < arguments.size(); ++number) {
    std::optional<SparseArgument> argument = argumentIn(model, number);
    if (!argument)
      return false;
    candidate.arguments.push_back(std::move(*argument));
  }
  for (const auto &[name, variable] : words.namedVariables)
    candidate.namedValues[name] = model.evaluate(variable).value_or(0);
  auto found = llvm::expectedToOptional(
      confirmByInterpreter(before, after, candidate, options.interpreterSteps));
  proof.counterexample =
      found ? std::move(*found)
            : confirmByElement(before, after, pairing, candidate, solver,
                               options.effort);
  return proof.counterexample.has_value();
}

void Attempt::leaveOpen(const std::string &reason) {
  if (openQueries++ == 0)
    proof.reason = reason;
}

Proof Attempt::run() {
  makeArguments();
  specializeArguments();
  auto outputs = encodePair(before, after, pairing, options.afterRole,
                            arguments, words, *this);
  if (!outputs)
    leaveOpen(llvm::toString(outputs.takeError()));
  else
    for (auto [number, output] : llvm::enumerate(*outputs)) {
      auto text = [&] { return output.name + " is the same"; };
      check(sizesDiffer(output.expected, output.actual), {text, number});
      check(elementsDiffer(output.expected, output.actual),
            {text, number, output.expected.index});
    }
  if (proof.counterexample)
    return {.verdict = ProofVerdict::Refuted,
            .counterexample = std::move(proof.counterexample)};
  if (words.arena.isExhausted())
    return {.reason = "the terms grew past the prover's limit"};
  if (openQueries > 0)
    return proof;
  if (facts.withAll(words.arena.number(1)).is(0))
    return {.reason = "the first function is defined on no input"};

  if (options.bound)
    return {
        .bounded = true,
        .reason = llvm::formatv(
            "it is proved only within a bound: for dynamic sizes up to {0}, "
            "and index arguments between -{0} and {0}",
            *options.bound)};

  proof.verdict = ProofVerdict::Proved;
  proof.assumptions = {"The first function is defined on the input, and no "
                       "argument is poison."};
  for (StringRef sentence : words.assumptions)
    proof.assumptions.push_back(sentence.str());
  return proof;
}

} // namespace

Proof attemptProof(func::FuncOp before, func::FuncOp after,
                   const Pairing &pairing, const AttemptOptions &options,
                   logic::Solver &solver) {
  return Attempt(before, after, pairing, options, solver).run();
}

} // namespace shapefuzz
