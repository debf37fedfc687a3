#include "oracle/prover/logic/propagation.h"

#include "oracle/prover/logic/polynomial.h"
#include "llvm/ADT/STLExtras.h"

namespace shapefuzz::logic {
namespace {

constexpr unsigned kMaxRounds = 24;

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

/// Sizes whose product is a positive number are at most that number.
llvm::SmallVector<std::pair<Term, Range>> impliedFactorRanges(Term conjunct) {
  if (conjunct->kind != Kind::Zero)
    return {};
  Polynomial sum(conjunct->operands[0]);
  auto isSize = [](Term factor) { return factor->range.low >= 0; };
  if (sum.monomials.size() != 1 || sum.constant >= 0 ||
      sum.monomials[0].term->kind != Kind::Product ||
      !llvm::all_of(sum.monomials[0].term->operands, isSize))
    return {};
  llvm::SmallVector<std::pair<Term, Range>> ranges;
  Range range{1, -sum.constant};
  for (Term factor : sum.monomials[0].term->operands)
    if (factor->kind == Kind::Variable && !range.contains(factor->range))
      ranges.emplace_back(factor, range);
  return ranges;
}

/// `x` is `c * k + r` for a new `k`, where a conjunct says `x mod c == r`. At
/// either end of the remainder's range that has the form of an inequality.
std::optional<std::pair<Term, Term>> impliedResidue(Term conjunct) {
  Term test = negated(conjunct).value_or(conjunct);
  bool isComparison =
      test->kind == Kind::NonNegative || test->kind == Kind::Zero;
  Polynomial sum(isComparison ? test->operands[0] : test - 1);
  if (sum.monomials.size() != 1)
    return std::nullopt;
  Term rest = sum.monomials[0].term;
  if (rest->kind != Kind::Mod || !rest->operands[1].constant() ||
      rest->operands[0]->kind != Kind::Variable)
    return std::nullopt;
  for (Int residue : {Int{0}, -sum.constant}) {
    if (isZero(rest - residue) != conjunct)
      continue;
    Term whole = rest->operands[0];
    Range counts = floorDiv(whole, rest->operands[1])->range;
    Arena &arena = *conjunct->arena;
    return std::pair(whole, arena.variable(arena.newSymbol(), counts) *
                                    rest->operands[1] +
                                residue);
  }
  return std::nullopt;
}

/// The remainders of one variable by a small factor of a number that divides it
/// somewhere in the formula. In each case that division is by less.
Terms residuesOf(Term formula) {
  for (Term node : nodesOf(formula)) {
    if ((node->kind != Kind::Div && node->kind != Kind::Mod) ||
        !node->operands[1].constant())
      continue;
    Polynomial dividend(node->operands[0]);
    for (auto [term, coefficient] : dividend.monomials) {
      Int period = *node->operands[1].constant();
      period /= gcd(period, coefficient);
      for (Int prime : {2, 3, 5, 7, 11, 13}) {
        if (term->kind != Kind::Variable || period % prime != 0)
          continue;
        Terms cases;
        for (Int residue = 0; residue < prime; ++residue)
          cases.push_back(isZero(floorMod(term, term.number(prime)) - residue));
        return cases;
      }
    }
  }
  return {};
}

/// The value that a conjunct gives to a variable.
std::optional<std::pair<Term, Term>> impliedValue(Term conjunct) {
  if (auto residue = impliedResidue(conjunct))
    return residue;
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

} // namespace

Propagation::Propagation(Term original) : formula(original) {
  while (rounds.size() < kMaxRounds && !formula.constant())
    if (!narrowRanges() && !eliminateVariables() && !limitVariable())
      break;
}

Term Propagation::rewrite(Term term) {
  for (Substitution &round : rounds)
    term = round(term);
  return term;
}

Answer Propagation::restore(Answer answer) const {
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

bool Propagation::narrowRanges() {
  std::map<unsigned, std::pair<Term, Range>> narrowed;
  for (Term conjunct : conjunctsOf(formula)) {
    auto bounds = impliedFactorRanges(conjunct);
    if (auto implied = impliedRange(conjunct))
      bounds.push_back(*implied);
    for (auto [variable, bound] : bounds) {
      Range &range =
          narrowed.try_emplace(variable->id, variable, variable->range)
              .first->second.second;
      range = {std::max(range.low, bound.low),
               std::min(range.high, bound.high)};
    }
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
  rounds.push_back(std::move(substitution));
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
  rounds.push_back(std::move(substitution));
  return true;
}

bool Propagation::limitVariable() {
  for (Term conjunct : conjunctsOf(formula)) {
    std::optional<Term> denied = negated(conjunct);
    Term test = denied.value_or(conjunct);
    if (test->kind != Kind::NonNegative || test->hasApply)
      continue;
    Term slack = denied ? -test->operands[0] - 1 : test->operands[0];
    Polynomial sum(slack);
    for (auto [variable, coefficient] : llvm::reverse(sum.monomials)) {
      if (variable->kind != Kind::Variable || coefficient != -1 ||
          !variable->operands.empty() || variable->range.low < 0)
        continue;
      Term limit = slack + variable + 1;
      if (contains(limit, variable))
        continue;
      Term limited =
          formula->arena->variable(variable->symbol, variable->range, limit);
      Substitution &substitution = rounds.emplace_back();
      substitution.set(variable, limited);
      replaced.emplace_back(variable, limited);
      formula =
          substitution(formula) && isPositive(limit - variable->range.low);
      return true;
    }
  }
  return false;
}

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
  return residuesOf(formula);
}

} // namespace shapefuzz::logic
