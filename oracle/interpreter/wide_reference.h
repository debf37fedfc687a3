#pragma once

// An error bound is a worst case, and outgrows the values within one layer of a
// transformer. In f64 the order of operations hardly matters, so two programs
// can be compared there with a tolerance that is measured, and far smaller.

#include "oracle/interpreter/interpreter.h"

namespace shapefuzz {

/// One run of an original program under a Widening. It runs nothing until it is
/// needed.
class WideReference {
public:
  /// Both must outlive it.
  WideReference(mlir::func::FuncOp original, const Inputs &inputs)
      : original(original), inputs(&inputs) {}

  /// `expected` and `actual` are the plain runs of the original and of
  /// `compiled`. Each element that findUncounted names gets, where that can be
  /// done, the tolerance in place of its error bound, and the values in f64 if
  /// the plain ones are not within it. Returns whether any did.
  ///
  /// Without `compiled`, as for a run on a device, an element outside the
  /// tolerance is left as it is: that is no proof of a fault.
  bool tighten(Evaluation &expected, Evaluation &actual,
               mlir::func::FuncOp compiled);

private:
  /// For each output and element; infinite where there is none.
  using Tolerances = std::vector<std::vector<double>>;

  const Tolerances &tolerancesFor(Widening::Noise noise,
                                  const Evaluation &plain);

  mlir::func::FuncOp original;
  const Inputs *inputs;
  bool hasTried = false;
  std::optional<Evaluation> wide;
  std::map<Widening::Noise, Tolerances> tolerances;
};

} // namespace shapefuzz
