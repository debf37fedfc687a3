#include "oracle/prover/logic/polynomial.h"

#include "llvm/ADT/STLExtras.h"

namespace shapefuzz::logic {
namespace {

constexpr size_t kMaxDegree = 32;
/// How many limits are put in for their variables, one after another.
constexpr unsigned kMaxRelaxations = 16;

bool byId(Term a, Term b) { return a->id < b->id; }

/// `sum + a * b`.
Int multiplyAdd(Arena &arena, Int sum, Int a, Int b) {
  Int result = 0;
  if (!__builtin_mul_overflow(a, b, &result) &&
      !__builtin_add_overflow(result, sum, &result) && result > -kInfinity &&
      result < kInfinity)
    return result;
  arena.exhaust();
  return 0;
}

/// No factor is a Sum or a Product.
Term monomialOf(Arena &arena, Terms factors) {
  if (factors.size() <= 1)
    return factors.empty() ? arena.number(1) : factors.front();
  if (factors.size() > kMaxDegree)
    arena.exhaust();
  llvm::sort(factors, byId);
  Range range{1, 1};
  for (Term factor : factors)
    range = range * factor->range;
  return arena.intern(Kind::Product, factors, range);
}

/// Whether `part` has monomials and each is in `sum`, with its coefficient.
bool includes(const Polynomial &sum, Term part) {
  Polynomial wanted(part);
  return !wanted.monomials.empty() &&
         llvm::all_of(wanted.monomials, [&](const Monomial &monomial) {
           return sum.coefficientOf(monomial.term) == monomial.coefficient;
         });
}

/// k * (x mod c) + k * c * (x div c) = k * x, and
/// k * (x mod c) + k * c * ((y + x div c) mod n) = k * ((c * y + x) mod c * n).
bool joinRemainder(Polynomial &sum, Monomial low, Term remainder) {
  Term dividend = remainder->operands[0];
  Term divisor = remainder->operands[1];
  Term quotient = floorDiv(dividend, divisor);
  Term scale = cofactorOf(low, remainder);
  Term weight = scale * divisor;
  auto replace = [&](Term high, Term joined) {
    sum.add(low.term, -low.coefficient);
    sum.add(high, -1);
    sum.add(joined * scale);
    return true;
  };
  if (Term high = quotient * weight; includes(sum, high))
    return replace(high, dividend);
  for (Monomial other : sum.monomials)
    for (Term digit : factorsOf(other.term)) {
      if (digit->kind != Kind::Mod || digit == remainder ||
          !includes(Polynomial(digit->operands[0]), quotient) ||
          cofactorOf(other, digit) != weight)
        continue;
      Term whole = (digit->operands[0] - quotient) * divisor + dividend;
      Term joined = floorMod(whole, divisor * digit->operands[1]);
      // Division may have split it up again.
      if (Polynomial(joined).monomials.size() <= 1)
        return replace(digit * weight, joined);
    }
  return false;
}

/// k * x - k * c * (x div c) = k * (x mod c), whose range is tighter.
bool formRemainder(Polynomial &sum, Monomial monomial, Term quotient) {
  Term dividend = quotient->operands[0];
  Term divisor = quotient->operands[1];
  std::optional<Term> scale =
      divideExactly(-cofactorOf(monomial, quotient), divisor);
  if (!scale || !includes(sum, dividend * *scale))
    return false;
  sum.add(monomial.term, -monomial.coefficient);
  sum.add(dividend * *scale, -1);
  sum.add(floorMod(dividend, divisor) * *scale);
  return true;
}

bool joinDigits(Polynomial &sum) {
  if (sum.monomials.size() < 2)
    return false;
  for (Monomial monomial : sum.monomials)
    for (Term factor : factorsOf(monomial.term)) {
      if (factor->kind == Kind::Mod && joinRemainder(sum, monomial, factor))
        return true;
      if (factor->kind == Kind::Div && formRemainder(sum, monomial, factor))
        return true;
    }
  return false;
}

Terms relax(Term term);

/// Terms that `factor` never exceeds.
Terms limitsOf(Term factor) {
  if (!factor->hasLimit)
    return {};
  if (factor->kind == Kind::Min)
    return factor->operands;
  if (factor->kind != Kind::Div)
    return {factor->operands.back() - 1};
  Term dividend = factor->operands[0];
  for (unsigned step = 0; step < kMaxRelaxations; ++step) {
    Terms larger = relax(dividend);
    if (larger.empty())
      break;
    dividend = larger.front();
    if (auto count = divideExactly(dividend + 1, factor->operands[1]))
      return {*count - 1};
  }
  return {};
}

Term withFactorReplaced(Polynomial sum, Monomial monomial, Term factor,
                        Term replacement) {
  sum.add(monomial.term, -monomial.coefficient);
  sum.add(replacement * cofactorOf(monomial, factor));
  return sum.verbatim();
}

/// Puts an end of its range in for the narrowest factor of some product, so
/// that what is left can cancel: `i * n - 3 * n` is at most `-n` for i <= 2.
Terms relaxProduct(const Polynomial &sum, bool isPositive) {
  constexpr Range kModest{-(Int{1} << 40), Int{1} << 40};
  for (const Monomial &monomial : llvm::reverse(sum.monomials)) {
    if (monomial.term->kind != Kind::Product)
      continue;
    Term factor =
        *llvm::min_element(monomial.term->operands, [](Term a, Term b) {
          return a->range.high < b->range.high;
        });
    Range scale = cofactorOf(monomial, factor)->range;
    if (kModest.contains(factor->range) &&
        kModest.contains({monomial.coefficient, monomial.coefficient}) &&
        (isPositive ? scale.low >= 0 : scale.high <= 0))
      return {withFactorReplaced(
          sum, monomial, factor,
          factor.number(isPositive ? factor->range.high : factor->range.low))};
  }
  return {};
}

/// Terms that `term` never exceeds: its newest factor that has limits is
/// replaced by each of them.
Terms relax(Term term) {
  if (!term->hasLimit || !term->arena->spend())
    return {};
  Polynomial sum(term);
  for (const Monomial &monomial : llvm::reverse(sum.monomials))
    for (Term factor : factorsOf(monomial.term)) {
      if (!factor->hasLimit || cofactorOf(monomial, factor)->range.low < 0)
        continue;
      Terms larger;
      for (Term limit : limitsOf(factor))
        larger.push_back(withFactorReplaced(sum, monomial, factor, limit));
      if (!larger.empty())
        return larger;
    }
  Terms larger = relaxProduct(sum, /*isPositive=*/true);
  return larger.empty() ? relaxProduct(sum, /*isPositive=*/false) : larger;
}

bool isKnownNonPositive(Term term, unsigned &relaxations) {
  if (term->range.high <= 0)
    return true;
  if (term->range.low > 0 || relaxations == 0)
    return false;
  --relaxations;
  return llvm::any_of(relax(term), [&](Term larger) {
    return isKnownNonPositive(larger, relaxations);
  });
}

/// Writes one remainder out as a difference, if there is one.
bool expandRemainder(Polynomial &sum) {
  for (Monomial monomial : llvm::reverse(sum.monomials))
    for (Term factor : factorsOf(monomial.term)) {
      if (factor->kind != Kind::Mod)
        continue;
      Term dividend = factor->operands[0];
      Term divisor = factor->operands[1];
      Term scale = cofactorOf(monomial, factor);
      sum.add(monomial.term, -monomial.coefficient);
      sum.add(dividend * scale);
      sum.add(floorDiv(dividend, divisor) * (divisor * scale), -1);
      return true;
    }
  return false;
}

} // namespace

void Polynomial::add(Term term, Int scale) {
  if (term->kind == Kind::Sum) {
    constant = multiplyAdd(*arena, constant, term->constant, scale);
    for (auto [operand, factor] : llvm::zip(term->operands, term->coefficients))
      add(operand, multiplyAdd(*arena, 0, factor, scale));
    return;
  }
  auto *at = llvm::partition_point(
      monomials, [&](const Monomial &m) { return byId(m.term, term); });
  if (at == monomials.end() || at->term != term)
    at = monomials.insert(at, {term, 0});
  at->coefficient = multiplyAdd(*arena, at->coefficient, 1, scale);
  if (at->coefficient == 0)
    monomials.erase(at);
}

Int Polynomial::coefficientOf(Term term) const {
  for (const Monomial &monomial : monomials)
    if (monomial.term == term)
      return monomial.coefficient;
  return 0;
}

Int Polynomial::content() const {
  Int divisor = 0;
  for (const Monomial &monomial : monomials)
    divisor = gcd(monomial.coefficient, divisor);
  return divisor;
}

Range Polynomial::range() const {
  Range range{constant, constant};
  for (auto [term, coefficient] : monomials)
    range = range + (coefficient == 1
                         ? term->range
                         : term->range * Range{coefficient, coefficient});
  return range;
}

Term Polynomial::term() const {
  Polynomial sum = *this;
  for (size_t joins = 2 * monomials.size(); joins > 0; --joins)
    if (!arena->spend() || !joinDigits(sum))
      break;
  return sum.verbatim();
}

Term Polynomial::verbatim() const {
  if (monomials.empty())
    return arena->number(constant);
  if (constant == 0 && monomials.size() == 1 && monomials[0].coefficient == 1)
    return monomials[0].term;
  Node node{.constant = constant, .range = range()};
  for (auto [term, coefficient] : monomials) {
    node.operands.push_back(term);
    node.coefficients.push_back(coefficient);
  }
  return arena->intern(std::move(node));
}

Terms factorsOf(Term monomial) {
  return monomial->kind == Kind::Product ? monomial->operands : Terms{monomial};
}

Term productOf(Arena &arena, llvm::ArrayRef<Term> factors) {
  Term product = arena.number(1);
  for (Term factor : factors)
    product = product * factor;
  return product;
}

Term cofactorOf(const Monomial &monomial, Term factor) {
  Terms factors = factorsOf(monomial.term);
  factors.erase(llvm::find(factors, factor));
  return monomialOf(*factor->arena, factors) * monomial.coefficient;
}

std::optional<Term> divideExactly(Term a, Term b) {
  if (a == b)
    return a.number(1);
  Polynomial dividend(a);
  Polynomial divisor(b);
  Int scale = divisor.constant;
  Terms wanted;
  if (!divisor.monomials.empty()) {
    if (divisor.monomials.size() > 1 || scale != 0 || dividend.constant != 0)
      return std::nullopt;
    scale = divisor.monomials[0].coefficient;
    wanted = factorsOf(divisor.monomials[0].term);
  }
  if (scale == 0 || dividend.constant % scale != 0 ||
      dividend.content() % scale != 0)
    return std::nullopt;
  Polynomial quotient(*a->arena, dividend.constant / scale);
  for (auto [term, coefficient] : dividend.monomials) {
    Terms factors = factorsOf(term);
    for (Term factor : wanted) {
      auto *found = llvm::find(factors, factor);
      if (found == factors.end())
        return std::nullopt;
      factors.erase(found);
    }
    quotient.add(monomialOf(*a->arena, factors), coefficient / scale);
  }
  return quotient.verbatim();
}

bool isKnownNonNegative(Term term) {
  if (term->range.low >= 0 || !term->hasLimit)
    return term->range.low >= 0;
  unsigned relaxations = kMaxRelaxations;
  return isKnownNonPositive(-term, relaxations);
}

bool cancelsOut(Term term) {
  Polynomial sum(term);
  for (size_t left = 4 * sum.monomials.size(); left > 0; --left)
    if (!expandRemainder(sum))
      break;
  return sum.monomials.empty() && sum.constant == 0;
}

Term operator+(Term a, Term b) {
  Polynomial sum(a);
  sum.add(b);
  return sum.term();
}

Term operator-(Term a, Term b) {
  Polynomial sum(a);
  sum.add(b, -1);
  return sum.term();
}

Term operator+(Term a, Int b) {
  Polynomial sum(*a->arena, b);
  sum.add(a);
  return sum.verbatim();
}

Term operator*(Term a, Int b) {
  if (b == 1)
    return a;
  Polynomial product(*a->arena);
  product.add(a, b);
  return product.verbatim();
}

Term operator*(Term a, Term b) {
  if (std::optional<Int> scale = b.constant())
    return a * *scale;
  if (std::optional<Int> scale = a.constant())
    return b * *scale;
  Arena &arena = *a->arena;
  Polynomial left(a);
  Polynomial right(b);
  Polynomial product(arena);
  if (!arena.spend(left.monomials.size() * right.monomials.size()))
    return a;
  product.add(b, left.constant);
  for (const Monomial &x : left.monomials) {
    product.add(x.term, multiplyAdd(arena, 0, x.coefficient, right.constant));
    for (const Monomial &y : right.monomials) {
      Terms factors = factorsOf(x.term);
      factors.append(factorsOf(y.term));
      product.add(monomialOf(arena, factors),
                  multiplyAdd(arena, 0, x.coefficient, y.coefficient));
    }
  }
  return product.verbatim();
}

} // namespace shapefuzz::logic
