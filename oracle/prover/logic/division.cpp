// The normal forms of quotients, remainders and fixed-width arithmetic.

#include "oracle/prover/logic/polynomial.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

namespace shapefuzz::logic {
namespace {

/// Both come from one rule, so that a later sum can join them again.
struct Division {
  Term quotient;
  Term remainder;
};

Division divide(Term a, Term b);

Range quotientRange(Range a, Range b) {
  Int least = std::max<Int>(b.low, 1);
  Int low = floorDiv(a.low, a.low < 0 ? least : b.high);
  Int high = floorDiv(a.high, a.high < 0 ? b.high : least);
  return {a.low == -kInfinity ? a.low : low,
          a.high == kInfinity ? a.high : high};
}

Division irreducible(Term a, Term b) {
  Arena &arena = *a->arena;
  Int largest = b->range.high == kInfinity ? kInfinity : b->range.high - 1;
  if (a->range.low >= 0)
    largest = std::min(largest, a->range.high);
  return {arena.intern(Kind::Div, {a, b}, quotientRange(a->range, b->range)),
          arena.intern(Kind::Mod, {a, b}, {0, largest})};
}

/// a = unit * multiple + rest.
struct Split {
  Term multiple;
  Term rest;
};

Split splitMultiples(Term a, Term unit) {
  Arena &arena = *a->arena;
  // The unit may be one of the zeros that a spent arena gives.
  if (arena.isExhausted())
    return {arena.number(0), a};
  Polynomial sum(a);
  Polynomial multiple(arena);
  Polynomial rest(arena, sum.constant);
  std::optional<Int> number = unit.constant();
  if (number) {
    multiple.constant = floorDiv(sum.constant, *number);
    rest.constant = floorMod(sum.constant, *number);
  }
  for (auto [term, coefficient] : sum.monomials) {
    if (number && coefficient % *number == 0)
      multiple.add(term, coefficient / *number);
    else if (auto part = number ? std::nullopt
                                : divideExactly(term * coefficient, unit))
      multiple.add(*part);
    else
      rest.add(term, coefficient);
  }
  return {multiple.verbatim(), rest.verbatim()};
}

/// The quotient, where it is the same for every value of `a`.
std::optional<Int> fixedQuotient(Term a, Term b) {
  if (b.is(0))
    return std::nullopt;
  if (std::optional<Int> divisor = b.constant(); divisor && a->range.isFinite())
    if (Int low = floorDiv(a->range.low, *divisor);
        low == floorDiv(a->range.high, *divisor))
      return low;
  if ((a->hasLimit || !b.constant()) && isKnownNonNegative(a) &&
      isKnownNonNegative(b - a - 1))
    return 0;
  return std::nullopt;
}

/// The factors that `b` shares with a monomial of `a`, the largest first.
Terms commonFactors(Term a, Term b) {
  Polynomial divisor(b);
  if (divisor.monomials.size() + (divisor.constant != 0 ? 1 : 0) != 1)
    return {};
  Int scale = b.constant() ? divisor.constant : divisor.content();
  Terms units;
  Polynomial dividend(a);
  for (auto [term, coefficient] : dividend.monomials) {
    Term unit = a.number(gcd(coefficient, scale));
    if (!b.constant())
      for (Term factor : factorsOf(term))
        if (factor->range.low >= 0 && divideExactly(b, unit * factor))
          unit = unit * factor;
    if (!unit.is(1) && unit != b && !llvm::is_contained(units, unit))
      units.push_back(unit);
  }
  llvm::sort(units, [](Term x, Term y) {
    return std::pair(x->range.high, x->id) > std::pair(y->range.high, y->id);
  });
  return units;
}

/// (g * x + y) div (g * n) = x div n, when 0 <= y < g.
std::optional<Division> dropLowDigits(Term a, Term b) {
  for (Term unit : commonFactors(a, b)) {
    auto [high, low] = splitMultiples(a, unit);
    std::optional<Int> carry = low.is(0) ? 0 : fixedQuotient(low, unit);
    std::optional<Term> count = divideExactly(b, unit);
    if (!carry || !count)
      continue;
    Division upper = divide(high + *carry, *count);
    Polynomial remainder(upper.remainder * unit);
    remainder.add(low - unit * *carry);
    return Division{upper.quotient, remainder.verbatim()};
  }
  return std::nullopt;
}

/// (x mod (b * n)) div b = (x div b) mod n.
std::optional<Division> divideRemainder(Term a, Term b) {
  if (a->kind != Kind::Mod)
    return std::nullopt;
  std::optional<Term> count = divideExactly(a->operands[1], b);
  if (!count)
    return std::nullopt;
  Division inner = divide(a->operands[0], b);
  return Division{floorMod(inner.quotient, *count), inner.remainder};
}

/// (y + x div c) div b = (c * y + x) div (c * b).
std::optional<Term> mergeQuotients(Term a, Term b) {
  Polynomial sum(a);
  for (auto [term, coefficient] : llvm::reverse(sum.monomials)) {
    if (term->kind != Kind::Div || coefficient != 1)
      continue;
    Term inner = term->operands[1];
    if (inner.constant() && b.constant() &&
        !(inner->range * (a->range + b->range)).isFinite())
      continue;
    // One variable in two digits of a number hides both from the other rules.
    Term others = a - term;
    if (llvm::any_of(nodesOf(term),
                     [&](Term part) {
                       return part->kind == Kind::Variable &&
                              contains(others, part);
                     }) &&
        b.constant())
      continue;
    Polynomial dividend(others * inner);
    dividend.add(term->operands[0]);
    return floorDiv(dividend.verbatim(), inner * b);
  }
  return std::nullopt;
}

/// No monomial of `a` is a multiple of `b`.
Division divideRest(Term a, Term b) {
  if (a.is(0))
    return {a, a};
  if (std::optional<Int> quotient = fixedQuotient(a, b))
    return {a.number(*quotient), a - b * *quotient};
  if (a->kind == Kind::Sum && !a.constant() && a->coefficients[0] < 0) {
    Division mirrored = divide(-a - 1, b);
    return {-mirrored.quotient - 1, b - mirrored.remainder - 1};
  }
  if (std::optional<Division> division = dropLowDigits(a, b))
    return *division;
  if (std::optional<Division> division = divideRemainder(a, b))
    return *division;
  Division division = irreducible(a, b);
  if (std::optional<Term> merged = mergeQuotients(a, b))
    division.quotient = *merged;
  return division;
}

Division divideAnew(Term a, Term b) {
  Term zero = a.number(0);
  if (b->range.high <= 0)
    return {zero, zero};
  if (b.is(1))
    return {a, zero};
  if (b->kind == Kind::Sum && b->operands.size() + (b->constant != 0) > 1) {
    // A divisor such as `n + 3` is split off by its newest monomial.
    Term scale = b->operands.back() * b->coefficients.back();
    Term multiple = splitMultiples(a, scale).multiple;
    Term rest = a - multiple * b;
    if (rest.is(0) || fixedQuotient(rest, b) == 0)
      return {multiple, rest};
    return divideRest(a, b);
  }
  auto [multiple, rest] = splitMultiples(a, b);
  Division division = divideRest(rest, b);
  return {multiple + division.quotient, division.remainder};
}

Division divide(Term a, Term b) {
  auto [quotient, remainder] = a->arena->remember(a, b, [&] {
    Division division = divideAnew(a, b);
    return std::pair(division.quotient, division.remainder);
  });
  return {quotient, remainder};
}

/// What `factor` is congruent to modulo 2^width, without its own wrapping.
Term unwrapped(Term factor, unsigned width) {
  if (factor->kind == Kind::Wrap && factor->symbol >= width)
    return factor->operands[0];
  if (factor->kind == Kind::Mod)
    if (std::optional<Int> divisor = factor->operands[1].constant();
        divisor && *divisor % powerOfTwo(width) == 0)
      return factor->operands[0];
  return factor;
}

Polynomial withWrappedCoefficients(const Polynomial &sum, Arena &arena,
                                   unsigned width) {
  Polynomial result(arena, wrap(sum.constant, width));
  for (auto [term, coefficient] : sum.monomials)
    result.add(term, wrap(coefficient, width));
  return result;
}

/// Multiplies out, unless the result would be large.
Term unwrappedMonomial(Term monomial, Int coefficient, unsigned width) {
  constexpr size_t kMaxMonomials = 24;
  constexpr size_t kMaxFactors = 6;
  Arena &arena = *monomial->arena;
  Term product = arena.number(coefficient);
  size_t degree = 0;
  for (Term factor : factorsOf(monomial)) {
    Term inner = unwrapped(factor, width);
    Polynomial parts(inner);
    size_t factors = 0;
    Int largest = std::max(parts.constant, -parts.constant);
    for (auto [term, scale] : parts.monomials) {
      factors = std::max(factors, factorsOf(term).size());
      largest = std::max({largest, scale, -scale});
    }
    degree += factors;
    size_t count = (product->operands.size() + 1) * parts.monomials.size();
    if (degree > kMaxFactors || count > kMaxMonomials ||
        (largest > powerOfTwo(56) && !product.is(1) && !product.is(-1)))
      return monomial * coefficient;
    product = withWrappedCoefficients(Polynomial(product * inner), arena, width)
                  .verbatim();
  }
  return product;
}

Range bitwiseRange(Kind kind, Range a, Range b, unsigned width) {
  if (kind == Kind::BitAnd && (a.low >= 0 || b.low >= 0))
    return {0, std::min(a.low >= 0 ? a.high : b.high,
                        b.low >= 0 ? b.high : a.high)};
  if (a.low < 0 || b.low < 0)
    return Range::ofSigned(width);
  auto largest = static_cast<uint64_t>(std::max(a.high, b.high));
  return {kind == Kind::BitOr ? std::max(a.low, b.low) : 0,
          powerOfTwo(llvm::bit_width(largest)) - 1};
}

std::optional<Term> withConstantBits(Kind kind, Term a, Int bits) {
  if (bits == 0)
    return kind == Kind::BitAnd ? a.number(0) : a;
  if (bits == -1 && kind == Kind::BitXor)
    return -a - 1;
  if (bits == -1)
    return kind == Kind::BitAnd ? a : a.number(-1);
  Int lowest = bits & -bits;
  Int above = bits + lowest;
  if (kind != Kind::BitAnd || (above & (above - 1)) != 0)
    return std::nullopt;
  // One run of ones picks a digit.
  Term high = floorDiv(a, a.number(lowest));
  return (above == 0 ? high : floorMod(high, a.number(above / lowest))) *
         lowest;
}

bool haveDisjointBits(Term high, Term low) {
  Polynomial sum(high);
  Int unit = gcd(sum.content(), sum.constant);
  return low->range.low >= 0 && low->range.high < (unit & -unit);
}

} // namespace

Term floorDiv(Term a, Term b) { return divide(a, b).quotient; }

Term floorMod(Term a, Term b) { return divide(a, b).remainder; }

Term wrap(Term a, unsigned width) {
  Range range = Range::ofSigned(width);
  if (range.contains(a->range))
    return a;
  Arena &arena = *a->arena;
  Polynomial sum = withWrappedCoefficients(Polynomial(a), arena, width);
  Polynomial flat(arena, sum.constant);
  for (auto [term, coefficient] : sum.monomials)
    flat.add(unwrappedMonomial(term, coefficient, width));
  Term reduced = withWrappedCoefficients(flat, arena, width).term();
  Int period = powerOfTwo(width);
  if (reduced->range.isFinite())
    if (Int turns = floorDiv(reduced->range.low - range.low, period);
        reduced->range.high - turns * period <= range.high)
      return reduced - turns * period;
  return arena.intern(Kind::Wrap, reduced, range, width);
}

Term bitwise(Kind kind, Term a, Term b, unsigned width) {
  a = wrap(a, width);
  b = wrap(b, width);
  if (a.constant() || (!b.constant() && a->id > b->id))
    std::swap(a, b);
  if (std::optional<Int> bits = b.constant()) {
    if (std::optional<Int> other = a.constant())
      return a.number(combineBits(kind, *other, *bits));
    if (std::optional<Term> result = withConstantBits(kind, a, *bits))
      return *result;
  }
  if (a == b)
    return kind == Kind::BitXor ? a.number(0) : a;
  if (haveDisjointBits(a, b) || haveDisjointBits(b, a))
    return kind == Kind::BitAnd ? a.number(0) : a + b;
  return a->arena->intern(kind, {a, b},
                          bitwiseRange(kind, a->range, b->range, width), width);
}

} // namespace shapefuzz::logic
