#pragma once

#include "oracle/prover/logic/model.h"

namespace shapefuzz::logic {

/// A formula whose conjuncts have been moved into its variables, where the
/// normal forms can use them: a bound narrows a range or becomes a limit, and
/// an equation removes a variable.
class Propagation {
public:
  explicit Propagation(Term original);

  /// `term` over the new variables. It is equal wherever the original holds.
  Term rewrite(Term term);
  /// Turns an answer about `formula` into one about the original.
  Answer restore(Answer answer) const;

  Term formula;

private:
  bool narrowRanges();
  bool eliminateVariables();
  bool limitVariable();

  std::vector<std::pair<Term, Term>> replaced;
  std::vector<Substitution> rounds;
};

/// Conditions on one variable, of which exactly one holds, that each decide a
/// comparison or shrink a divisor inside the formula. None if it finds none.
Terms casesOf(Term formula);

} // namespace shapefuzz::logic
