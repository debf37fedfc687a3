#pragma once

#include "oracle/prover/logic/term.h"

namespace shapefuzz::logic {

struct Monomial {
  /// No Sum.
  Term term;
  Int coefficient;
};

/// A sum that is being built or taken apart.
class Polynomial {
public:
  explicit Polynomial(Arena &arena, Int constant = 0)
      : constant(constant), arena(&arena) {}
  explicit Polynomial(Term term) : arena(term->arena) { add(term); }

  void add(Term term, Int scale = 1);
  Int coefficientOf(Term term) const;
  /// The greatest common divisor of the coefficients.
  Int content() const;
  Range range() const;

  /// The normal form, in which the digits of a number are joined again:
  /// `4 * (x div 4) + x mod 4` is `x`.
  Term term() const;
  /// The sum as it stands.
  Term verbatim() const;

  Int constant = 0;
  /// In the order of their ids, with no coefficient zero.
  llvm::SmallVector<Monomial, 6> monomials;

private:
  Arena *arena;
};

/// The operands of a Product, or the term itself.
Terms factorsOf(Term monomial);
/// The monomial without one occurrence of `factor`.
Term cofactorOf(const Monomial &monomial, Term factor);
/// `a / b`, when `b` is one monomial that divides each of `a`'s, or is `a`.
std::optional<Term> divideExactly(Term a, Term b);

/// Whether ranges and limits show that `term` is never negative.
bool isKnownNonNegative(Term term);
/// Whether `term` is zero once each `x mod c` is written `x - c * (x div c)`.
bool cancelsOut(Term term);

} // namespace shapefuzz::logic
