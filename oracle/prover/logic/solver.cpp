#include "oracle/prover/logic/solver.h"

#include "oracle/prover/logic/polynomial.h"
#include "oracle/prover/logic/z3_query.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SHA256.h"

namespace shapefuzz::logic {
namespace {

constexpr unsigned kMaxPropagations = 24;
constexpr size_t kMaxCacheEntries = 1 << 16;

/// A comparison of one variable with a number: `variable >= value`, or `==`.
struct Threshold {
  Term variable;
  Int value;
};

std::optional<Threshold> asThreshold(Term condition) {
  if (condition->kind == Kind::Variable && condition->range == Range{0, 1})
    return Threshold{condition, 1};
  if (condition->kind != Kind::NonNegative && condition->kind != Kind::Zero)
    return std::nullopt;
  Polynomial sum(condition->operands[0]);
  if (sum.monomials.size() != 1 || sum.monomials[0].coefficient != 1 ||
      sum.monomials[0].term->kind != Kind::Variable)
    return std::nullopt;
  return Threshold{sum.monomials[0].term, -sum.constant};
}

/// The range that a conjunct leaves to its one variable.
std::optional<std::pair<Term, Range>> impliedRange(Term conjunct) {
  std::optional<Term> denied = negated(conjunct);
  Term test = denied.value_or(conjunct);
  std::optional<Threshold> threshold = asThreshold(test);
  if (!threshold || test->kind == Kind::Zero)
    return std::nullopt;
  return std::pair(threshold->variable,
                   denied ? Range{-kInfinity, threshold->value - 1}
                          : Range{threshold->value, kInfinity});
}

/// The value that a conjunct gives to a variable.
std::optional<std::pair<Term, Term>> impliedValue(Term conjunct) {
  Arena &arena = *conjunct->arena;
  // `x mod c == 0` has the form `!(x mod c >= 1)`.
  if (auto denied = negated(conjunct)) {
    Term rest = *denied;
    if (rest->kind == Kind::NonNegative)
      rest = rest->operands[0] + 1;
    if (rest->kind != Kind::Mod || !rest->operands[1].constant() ||
        rest->operands[0]->kind != Kind::Variable)
      return std::nullopt;
    Term whole = rest->operands[0];
    Term count = floorDiv(whole, rest->operands[1]);
    return std::pair(whole, arena.variable(arena.newSymbol(), count->range) *
                                rest->operands[1]);
  }
  if (conjunct->kind != Kind::Zero || conjunct->hasApply)
    return std::nullopt;
  Term zero = conjunct->operands[0];
  Polynomial sum(zero);
  for (auto [term, coefficient] : llvm::reverse(sum.monomials))
    if (term->kind == Kind::Variable && (coefficient == 1 || coefficient == -1))
      if (Term value = term - zero * coefficient; !contains(value, term))
        return std::pair(term, value);
  return std::nullopt;
}

/// A formula whose conjuncts have been moved into its variables, where the
/// normal forms can use them.
class Propagation {
public:
  explicit Propagation(Term original) : formula(original) {
    for (unsigned round = 0; round < kMaxPropagations; ++round)
      if (formula.constant() || (!narrowRanges() && !eliminateVariables()))
        break;
  }

  /// Turns an answer about `formula` into one about the original.
  Answer restore(Answer answer) const {
    if (answer.status != Satisfiability::Satisfiable)
      return answer;
    for (auto [variable, value] : llvm::reverse(replaced)) {
      std::optional<Int> number = answer.model.evaluate(value);
      if (!number)
        return {};
      answer.model.variables[variable->symbol] = *number;
    }
    return answer;
  }

  Term formula;

private:
  bool narrowRanges();
  bool eliminateVariables();

  std::vector<std::pair<Term, Term>> replaced;
};

bool Propagation::narrowRanges() {
  std::map<unsigned, std::pair<Term, Range>> narrowed;
  for (Term conjunct : conjunctsOf(formula))
    if (auto implied = impliedRange(conjunct)) {
      auto [variable, bound] = *implied;
      Range &range =
          narrowed.try_emplace(variable->id, variable, variable->range)
              .first->second.second;
      range = {std::max(range.low, bound.low),
               std::min(range.high, bound.high)};
    }
  Arena &arena = *formula->arena;
  Substitution substitution;
  Terms conjuncts;
  // In the order of ids, a limit is settled before its variable.
  for (auto [variable, range] : llvm::make_second_range(narrowed)) {
    if (range.low > range.high)
      conjuncts.push_back(arena.number(0));
    Term tighter = arena.variable(variable->symbol, range);
    for (Term old : variable->operands) {
      Term limit = substitution(old);
      tighter = arena.variable(variable->symbol, range, limit);
      if (range.low > variable->range.low)
        conjuncts.push_back(arena.number(range.low) < limit);
    }
    substitution.set(variable, tighter);
    replaced.emplace_back(variable, tighter);
  }
  if (narrowed.empty())
    return false;
  conjuncts.push_back(substitution(formula));
  formula = allOf(arena, conjuncts);
  return true;
}

bool Propagation::eliminateVariables() {
  Substitution substitution;
  Terms touched;
  Terms conjuncts{formula};
  llvm::SmallVector<std::pair<Term, Term>> values;
  for (Term conjunct : conjunctsOf(formula)) {
    auto implied = impliedValue(conjunct);
    if (!implied)
      continue;
    auto [variable, value] = *implied;
    std::vector<Term> used = nodesOf({variable, value});
    auto isUsed = [&](Term term) { return llvm::is_contained(used, term); };
    if (llvm::is_contained(touched, variable) ||
        llvm::any_of(llvm::make_first_range(values), isUsed))
      continue;
    llvm::append_range(touched, used);
    values.push_back(*implied);
    substitution.set(variable, value);
    conjuncts.push_back(isWithin(value, variable->range));
    for (Term limit : variable->operands)
      conjuncts.push_back(value < limit || isZero(value - variable->range.low));
  }
  if (values.empty())
    return false;
  conjuncts[0] = substitution(formula);
  formula = allOf(*formula->arena, conjuncts);
  llvm::append_range(replaced, values);
  return true;
}

/// Conditions on one variable, of which exactly one holds, that each decide a
/// comparison inside the formula.
Terms casesOf(Term formula) {
  for (Term node : nodesOf(formula)) {
    std::optional<Threshold> threshold = asThreshold(node);
    if (!threshold)
      continue;
    Term gap = threshold->variable - threshold->value;
    if (node->kind == Kind::Zero)
      return {isZero(gap), isPositive(gap), isPositive(-gap)};
    return {isNonNegative(gap), isPositive(-gap)};
  }
  return {};
}

/// Everything but Z3. The effort is used up across the cases.
Answer search(Term formula, Effort &effort) {
  if (formula->arena->isExhausted())
    return {};
  if (std::optional<Int> value = formula.constant())
    return {*value != 0 ? Satisfiability::Satisfiable
                        : Satisfiability::Unsatisfiable};
  if (std::optional<Model> model = sample(formula, effort.samples))
    return {Satisfiability::Satisfiable, std::move(*model)};
  if (Answer answer = enumerate(formula, effort.enumerationSteps);
      !answer.isUnknown())
    return answer;
  Terms cases = effort.splits > 0 ? casesOf(formula) : Terms{};
  if (cases.empty())
    return {};
  --effort.splits;
  Answer all{Satisfiability::Unsatisfiable};
  for (Term condition : cases) {
    Propagation branch(formula && condition);
    Answer answer = branch.restore(search(branch.formula, effort));
    if (answer.status == Satisfiability::Satisfiable)
      return answer;
    if (answer.isUnknown())
      all = {};
  }
  return all;
}

std::string cacheKey(Term formula, unsigned resourceLimit) {
  llvm::SHA256 hash;
  auto add = [&](Int value) {
    hash.update({reinterpret_cast<const uint8_t *>(&value), sizeof value});
  };
  llvm::DenseMap<unsigned, unsigned> positions;
  llvm::DenseMap<unsigned, unsigned> symbols;
  add(resourceLimit);
  for (Term node : nodesOf(formula)) {
    positions.try_emplace(node->id, positions.size());
    unsigned symbol = node->symbol;
    if (node->kind == Kind::Variable || node->kind == Kind::Apply)
      symbol = symbols.try_emplace(symbol, symbols.size()).first->second;
    for (Int field : {Int(node->kind), Int(symbol), Int(node->operands.size()),
                      node->constant, node->range.low, node->range.high})
      add(field);
    for (Term operand : node->operands)
      add(positions[operand->id]);
    llvm::for_each(node->coefficients, add);
    if (node->kind == Kind::Lookup)
      llvm::for_each(node->arena->table(symbol), add);
  }
  std::array<uint8_t, 32> digest = hash.final();
  return {digest.begin(), digest.end()};
}

bool hasBitOperations(Term formula) {
  return llvm::any_of(nodesOf(formula), [](Term node) {
    return llvm::is_contained({Kind::BitAnd, Kind::BitOr, Kind::BitXor},
                              node->kind);
  });
}

} // namespace

Answer Solver::askZ3Once(Term formula, unsigned resourceLimit) {
  std::string key = cacheKey(formula, resourceLimit);
  if (auto found = cache.find(key); found != cache.end())
    return {found->second};
  std::array theories = {Theory::Integers, Theory::BitVectors};
  if (hasBitOperations(formula))
    std::swap(theories[0], theories[1]);
  ++z3Queries;
  Answer answer = askZ3(formula, theories[0], resourceLimit);
  if (answer.isUnknown())
    answer = askZ3(formula, theories[1], resourceLimit);
  if (cache.size() == kMaxCacheEntries)
    cache.clear();
  if (answer.status != Satisfiability::Satisfiable)
    cache[key] = answer.status;
  return answer;
}

Answer Solver::solve(Term formula, const Effort &effort) {
  Arena &arena = *formula->arena;
  Propagation propagation(formula);
  Effort left = effort;
  Answer answer = search(propagation.formula, left);
  if (answer.isUnknown() && effort.resourceLimit > 0 && !arena.isExhausted())
    answer = askZ3Once(propagation.formula, effort.resourceLimit);
  return arena.isExhausted() ? Answer{} : propagation.restore(answer);
}

} // namespace shapefuzz::logic
