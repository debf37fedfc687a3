// The normal forms of comparisons, connectives and choices.

#include "oracle/prover/logic/polynomial.h"
#include "llvm/ADT/STLExtras.h"

namespace shapefuzz::logic {
namespace {

constexpr Range kTruth{0, 1};

/// Divides the coefficients by their content, and rounds the constant down.
Term primitivePart(Polynomial sum) {
  Int content = sum.content();
  sum.constant = floorDiv(sum.constant, content);
  for (Monomial &monomial : sum.monomials)
    monomial.coefficient /= content;
  return sum.verbatim();
}

bool leadsNegative(Term term) {
  return term->kind == Kind::Sum && !term.constant() &&
         term->coefficients.front() < 0;
}

/// `x`, for a sum `g * x + y` with 0 <= y < g, which has the same sign.
std::optional<Term> highDigits(const Polynomial &sum) {
  for (const Monomial &monomial : sum.monomials) {
    Int unit = std::max(monomial.coefficient, -monomial.coefficient);
    if (unit == 1)
      continue;
    Polynomial high(*monomial.term->arena);
    Polynomial low(*monomial.term->arena, sum.constant);
    for (auto [term, coefficient] : sum.monomials)
      if (coefficient % unit == 0)
        high.add(term, coefficient / unit);
      else
        low.add(term, coefficient);
    Range range = low.range();
    high.constant = floorDiv(range.low, unit);
    if (range.isFinite() && high.constant == floorDiv(range.high, unit))
      return high.verbatim();
  }
  return std::nullopt;
}

/// Sees a minimum or maximum in a choice between the two sides of `test >= 0`.
std::optional<Term> asExtremum(Term test, Term ifTrue, Term ifFalse) {
  Term gap = ifTrue - ifFalse;
  if (gap == test || gap - 1 == test)
    return max(ifTrue, ifFalse);
  if (-gap == test || -gap - 1 == test)
    return min(ifTrue, ifFalse);
  return std::nullopt;
}

} // namespace

Term isNonNegative(Term a) {
  if (isKnownNonNegative(a))
    return a.number(1);
  if (a->range.high < 0 || (a->hasLimit && isKnownNonNegative(-a - 1)))
    return a.number(0);
  a = primitivePart(Polynomial(a));
  if (leadsNegative(a))
    return !isNonNegative(-a - 1);
  Polynomial sum(a);
  if (sum.monomials.size() == 1) {
    Term only = sum.monomials[0].term;
    if (only->range == kTruth && sum.constant == -1)
      return only;
    if (only->kind == Kind::Div && only->operands[1].constant())
      return isNonNegative(only->operands[0] +
                           only->operands[1] * sum.constant);
  }
  if (std::optional<Term> high = highDigits(sum))
    return isNonNegative(*high);
  return a->arena->intern(Kind::NonNegative, a, kTruth);
}

Term isZero(Term a) {
  if (std::optional<Int> value = a.constant())
    return a.number(*value == 0);
  Polynomial sum(a);
  if (a->range.low > 0 || a->range.high < 0 ||
      sum.constant % sum.content() != 0)
    return a.number(0);
  if (sum.monomials.size() > 1 && cancelsOut(a))
    return a.number(1);
  a = primitivePart(sum);
  if (leadsNegative(a))
    a = -a;
  if (a->range.low == 0)
    return isNonNegative(-a);
  if (a->range.high == 0)
    return isNonNegative(a);
  return a->arena->intern(Kind::Zero, a, kTruth);
}

Term isBelow(Term a, Term size) { return isNonNegative(a) && a < size; }

Term isWithin(Term a, Range range) {
  if (range.contains(a->range))
    return a.number(1);
  return isNonNegative(a - range.low) && isNonNegative(-a + range.high);
}

Term operator!(Term condition) {
  Polynomial opposite(*condition->arena, 1);
  opposite.add(condition, -1);
  return opposite.verbatim();
}

std::optional<Term> negated(Term condition) {
  if (condition->kind == Kind::Sum && condition->constant == 1 &&
      condition->operands.size() == 1 && condition->coefficients[0] == -1 &&
      kTruth.contains(condition->operands[0]->range))
    return condition->operands[0];
  return std::nullopt;
}

Terms conjunctsOf(Term condition) {
  if (condition->kind == Kind::All)
    return condition->operands;
  return condition.is(1) ? Terms{} : Terms{condition};
}

Term allOf(Arena &arena, llvm::ArrayRef<Term> conditions) {
  auto byId = [](Term a, Term b) { return a->id < b->id; };
  Terms parts;
  for (Term condition : conditions) {
    if (condition.is(0))
      return condition;
    parts.append(conjunctsOf(condition));
  }
  llvm::sort(parts, byId);
  parts.erase(llvm::unique(parts), parts.end());
  auto isPart = [&](Term term) {
    return llvm::binary_search(parts, term, byId);
  };
  for (Term part : parts)
    if (std::optional<Term> denied = negated(part))
      if (llvm::all_of(conjunctsOf(*denied), isPart))
        return arena.number(0);
  if (parts.size() <= 1)
    return parts.empty() ? arena.number(1) : parts.front();
  return arena.intern(Kind::All, parts, kTruth);
}

Term operator&&(Term a, Term b) {
  if (a.is(1) || b.is(1))
    return a.is(1) ? b : a;
  return allOf(*a->arena, {a, b});
}

Term operator||(Term a, Term b) {
  if (a.is(0) || b.is(0))
    return a.is(0) ? b : a;
  return !(!a && !b);
}

Term min(Term a, Term b) {
  if (a->range.high <= b->range.low)
    return a;
  if (b->range.high <= a->range.low)
    return b;
  Term gap = b - a;
  if (isKnownNonNegative(gap))
    return a;
  if (isKnownNonNegative(-gap))
    return b;
  if (a->id > b->id)
    std::swap(a, b);
  return a->arena->intern(Kind::Min, {a, b},
                          {std::min(a->range.low, b->range.low),
                           std::min(a->range.high, b->range.high)});
}

Term select(Term condition, Term ifTrue, Term ifFalse) {
  if (std::optional<Int> value = condition.constant())
    return *value != 0 ? ifTrue : ifFalse;
  if (std::optional<Term> opposite = negated(condition))
    return select(*opposite, ifFalse, ifTrue);
  if (ifTrue->kind == Kind::Select && ifTrue->operands[0] == condition)
    ifTrue = ifTrue->operands[1];
  if (ifFalse->kind == Kind::Select && ifFalse->operands[0] == condition)
    ifFalse = ifFalse->operands[2];
  if (ifTrue == ifFalse)
    return ifTrue;
  Range range{std::min(ifTrue->range.low, ifFalse->range.low),
              std::max(ifTrue->range.high, ifFalse->range.high)};
  if (range == kTruth && ifFalse.constant())
    return ifFalse.is(0) ? condition && ifTrue : !condition || ifTrue;
  if (range == kTruth && ifTrue.constant())
    return ifTrue.is(0) ? !condition && ifFalse : condition || ifFalse;
  if (condition->kind == Kind::Zero && equal(ifTrue, ifFalse) == condition)
    return ifFalse;
  if (condition->kind == Kind::NonNegative &&
      condition->hasApply == (ifTrue->hasApply || ifFalse->hasApply))
    if (auto extremum = asExtremum(condition->operands[0], ifTrue, ifFalse))
      return *extremum;
  return condition->arena->intern(Kind::Select, {condition, ifTrue, ifFalse},
                                  range);
}

} // namespace shapefuzz::logic
