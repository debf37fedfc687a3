#pragma once

#include "oracle/prover/logic/model.h"
#include "llvm/ADT/StringMap.h"

namespace shapefuzz::logic {

/// The limits on one query.
struct Effort {
  unsigned samples = 0;
  /// Evaluations of a node, when every point is tried.
  uint64_t enumerationSteps = 0;
  /// How often it splits into cases, by a variable's range or remainder.
  unsigned splits = 0;
  /// Z3's `rlimit`, for each of its two theories. Zero leaves Z3 out.
  unsigned resourceLimit = 0;
};

/// Decides whether a formula can be true. It tries, in this order: narrowing
/// variables and normalizing again, a few points, every point, cases, and Z3
/// in each theory. It may serve many arenas.
class Solver {
public:
  Answer solve(Term formula, const Effort &effort);

  /// How many queries have reached Z3.
  uint64_t countZ3Queries() const { return z3Queries; }

private:
  Answer askZ3Once(Term formula, unsigned resourceLimit);

  /// Answers without a model, by the formula up to the names of its symbols.
  llvm::StringMap<Satisfiability> cache;
  uint64_t z3Queries = 0;
};

} // namespace shapefuzz::logic
