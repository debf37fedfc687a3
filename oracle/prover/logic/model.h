#pragma once

#include "oracle/prover/logic/term.h"

#include <map>

namespace shapefuzz::logic {

/// Values for variables and functions. What it lacks is filled in when a term
/// is evaluated: a variable is as near zero as it can be, and a function takes
/// small values that depend on `seed` and on its arguments.
struct Model {
  using Arguments = std::vector<Int>;

  std::map<unsigned, Int> variables;
  std::map<unsigned, std::map<Arguments, Int>> functions;
  uint64_t seed = 0;

  /// Nothing when a value needs more than 127 bits.
  std::optional<Int> evaluate(Term term);
};

/// Tries `count` points, the small ones first.
std::optional<Model> sample(Term formula, unsigned count);

enum class Satisfiability { Unsatisfiable, Satisfiable, Unknown };

struct Answer {
  Satisfiability status = Satisfiability::Unknown;
  /// When satisfiable.
  Model model;

  bool isUnknown() const { return status == Satisfiability::Unknown; }
  bool isUnsatisfiable() const {
    return status == Satisfiability::Unsatisfiable;
  }
};

/// Tries every point, if the formula has no function and that takes at most
/// `steps` evaluations of a node. It deducts those that it made.
Answer enumerate(Term formula, uint64_t &steps);

} // namespace shapefuzz::logic
