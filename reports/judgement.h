#pragma once

#include "core/blame.h"
#include "core/tensor.h"
#include "core/verdict.h"

namespace shapefuzz {

/// The first place where a compiled program differs from its original.
struct FirstDifference {
  /// "result 0" or "argument 1".
  std::string output;
  /// Empty for a scalar, and when the shapes differ.
  std::vector<int64_t> index;
  std::string expected;
  std::string actual;
};

/// What the oracles made of one case, with the evidence.
struct Judgement {
  Verdict verdict = Verdict::Pass;
  std::string message;
  /// Present exactly for a finding.
  std::optional<Blame> blame;
  std::optional<FirstDifference> difference;
  /// The prover's arguments, one line each.
  std::vector<std::string> counterexample;
  /// The inputs that show it, if any do.
  std::optional<Inputs> inputs;
  /// The program just before and after what `blame` names, where there is one.
  std::string before;
  std::string after;
  /// Turns `before` into `after` when given the file's name.
  std::vector<std::string> passCommand;
  bool emulatorOnly = false;
  /// The fault without which it goes away.
  std::optional<std::string> plantedFault;
  /// Why MLIR's documentation leaves open whether the input is legal.
  std::optional<std::string> dispute;
  /// "pass: reason", for each transform that declined.
  std::vector<std::string> declined;
};

} // namespace shapefuzz
