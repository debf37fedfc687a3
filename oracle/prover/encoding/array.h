#pragma once

#include "oracle/prover/logic/term.h"

namespace shapefuzz::encoding {

using logic::Int;
using logic::Range;
using logic::Term;
using logic::Terms;
using TermRange = llvm::ArrayRef<Term>;

/// An integer is its signed value, but an i1 is 0 or 1. A float is its bit
/// pattern, read as signed.
struct Scalar {
  /// It means nothing where `poison` holds.
  Term value;
  /// Also holds for an element that is uninitialised.
  Term poison;

  static Scalar of(Term value) { return {value, value.number(0)}; }
  static Scalar undefined(logic::Arena &arena) {
    return {arena.number(0), arena.number(1)};
  }
  Scalar with(logic::Substitution &substitution) const {
    return {substitution(value), substitution(poison)};
  }
};

Scalar select(Term condition, Scalar ifTrue, Scalar ifFalse);

/// The symbolic form of every value: one element, as a term over variables for
/// its coordinates. A scalar has rank 0. The elements of a memref are the
/// addresses that it shows of its buffer.
struct Array {
  Terms sizes;
  /// One variable for each dimension, or 0 where the size is 1.
  Terms index;
  Scalar element;
  /// Set for a memref.
  std::optional<unsigned> buffer;

  /// Meaningless outside the sizes.
  Scalar at(TermRange coordinates) const;
  Term contains(TermRange coordinates) const;
  /// The guard for `index`.
  Term hasElements() const;
  size_t rank() const { return sizes.size(); }
};

bool isStatic(TermRange sizes);
/// Row-major. Neither function looks at the first size.
Term linearize(logic::Arena &arena, TermRange coordinates, TermRange sizes);
Terms delinearize(Term position, TermRange sizes);

/// A way in which the second function might go wrong.
struct Violation {
  Term exact;
  /// Holds wherever `exact` does, and says as little as it can about data.
  Term possible;

  static Violation when(Term condition) { return {condition, condition}; }
  /// `actual` does not refine `expected`.
  static Violation between(Scalar expected, Scalar actual);
  Violation under(Term guard) const {
    return {guard && exact, guard && possible};
  }
};

} // namespace shapefuzz::encoding
