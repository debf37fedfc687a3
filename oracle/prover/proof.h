#pragma once

#include "core/tensor.h"
#include "core/verdict.h"

#include <optional>
#include <string>
#include <vector>

namespace shapefuzz {

/// Arguments on which the first function is defined and the second differs. It
/// has been confirmed by concrete evaluation.
struct Counterexample {
  /// Present when the interpreter ran both functions on them. When absent the
  /// tensors are too large to build, and the one element was evaluated.
  std::optional<Inputs> inputs;
  /// One short line for each argument: "index=20", or "100000x100000xi32: 1 at
  /// [0, 7], 0 elsewhere".
  std::vector<std::string> arguments;
  /// "result 0" or "argument 1"; empty when the second function is undefined.
  std::string output;
  /// The differing element; empty for a scalar or a differing shape.
  Shape index;
  std::string expected;
  std::string actual;

  /// "result 0 at [0, 7]: expected 1, got 0".
  std::string str() const;
};

struct Proof {
  ProofVerdict verdict = ProofVerdict::Unknown;
  /// When proved: what the proof takes for granted, a sentence each.
  std::vector<std::string> assumptions;
  /// When unknown: it is proved within a bound, which `reason` names.
  bool bounded = false;
  /// When unknown: why.
  std::string reason;
  /// Present exactly when refuted.
  std::optional<Counterexample> counterexample;
};

} // namespace shapefuzz
