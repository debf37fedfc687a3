#pragma once

#include "oracle/interpreter/interpreter.h"

namespace shapefuzz {

/// What a function of static shapes computes from any inputs: for each element
/// of its outputs, which ops on which elements of the inputs. Every loop,
/// thread and address is run as it is, so it covers races and bounds too.
class SymbolicRun {
public:
  /// `inputs` give the shapes. Nothing if an index or a branch depends on their
  /// elements, or if the run is undefined or has more steps than `stepLimit`.
  static std::optional<SymbolicRun>
  of(mlir::func::FuncOp function, const Inputs &inputs, uint64_t stepLimit);

  /// Whether this proves that `after` refines it, where sums, products and
  /// other reductions may be regrouped. Terms that differ refute nothing.
  bool isRefinedBy(const SymbolicRun &after) const;

private:
  Evaluation evaluation;
};

} // namespace shapefuzz
