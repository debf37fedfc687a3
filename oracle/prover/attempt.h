#pragma once

#include "oracle/prover/confirmation.h"

namespace shapefuzz {

struct AttemptOptions {
  encoding::Role afterRole = encoding::Role::After;
  /// For each query.
  logic::Effort effort;
  /// For building and rewriting terms, over the whole attempt.
  uint64_t termSteps = 0;
  /// For each run that may confirm a counterexample.
  uint64_t interpreterSteps = 0;
  /// It gives up after this many queries that were neither proved nor refuted.
  unsigned maxOpenQueries = 1;
  /// Makes the proof a bounded one: dynamic sizes of arguments are at most
  /// this, and so are index arguments, in magnitude.
  std::optional<int64_t> bound;
};

/// Proves or refutes under one pairing.
Proof attemptProof(mlir::func::FuncOp before, mlir::func::FuncOp after,
                   const Pairing &pairing, const AttemptOptions &options,
                   logic::Solver &solver);

} // namespace shapefuzz
