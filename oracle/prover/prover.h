#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "oracle/prover/proof.h"

#include <memory>
#include <optional>

namespace shapefuzz {

namespace logic {
class Solver;
} // namespace logic

/// Decides whether `after` refines `before`: on every input for which `before`
/// is defined, `after` is defined and gives the same shapes and the same
/// elements, but for those that `before` leaves undefined.
///
/// Both functions must verify and live in one context. Work is limited by
/// counting steps, never by time, so answers do not depend on load. Keep one
/// Prover for many queries: it caches answers. It starts no thread.
class Prover {
public:
  Prover();
  ~Prover();

  /// Tries everything. Functions whose signatures differ are `unknown`.
  Proof prove(mlir::func::FuncOp before, mlir::func::FuncOp after);

  /// For the two sides of one pass, with small limits. Gives nothing where the
  /// prover does not apply, which it decides from the ops alone, before any
  /// query.
  std::optional<Proof> proveStep(mlir::func::FuncOp before,
                                 mlir::func::FuncOp after);

private:
  std::unique_ptr<logic::Solver> solver;
};

} // namespace shapefuzz
