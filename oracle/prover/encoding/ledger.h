#pragma once

#include "mlir/IR/Operation.h"
#include "oracle/prover/encoding/array.h"

namespace shapefuzz::encoding {

/// Receives what the ops of the two functions need in order to be defined. A
/// variable that stands for an element or an iteration is universal in a fact,
/// and existential in a violation.
class Ledger {
public:
  virtual ~Ledger() = default;

  /// Inputs on which `fact` is false are of no interest.
  virtual void assume(Term fact) = 0;
  /// `op`, of the second function, must never meet `violation`.
  virtual void forbid(const Violation &violation, mlir::Operation *op,
                      llvm::StringRef cause) = 0;
  /// Whether `condition` has been assumed in this very form.
  virtual bool isAssumed(Term condition) const = 0;
  /// Whether `condition` can be proved from the facts.
  virtual bool proves(Term condition) = 0;
};

} // namespace shapefuzz::encoding
