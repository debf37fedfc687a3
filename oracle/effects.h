#pragma once

// What an op may do besides giving its results. MLIR's traits and interfaces
// say so too, but they are under test: it calls `arith.remsi` pure.

#include "mlir/IR/Operation.h"

namespace shapefuzz {

/// Each includes those before it.
enum class Effect {
  None,
  /// It reads or allocates memory.
  Reads,
  /// It writes or frees memory, calls, waits or asserts, or it is not known.
  Anything,
};

/// Of `op` itself, whatever its regions hold.
Effect ownEffectOf(mlir::Operation *op);
/// Of `op` and the ops in it.
Effect effectOf(mlir::Operation *op);

/// Whether it is an integer division or remainder by its second operand, and so
/// may stop the program even if nothing uses its result.
bool isDivision(mlir::Operation *op);

/// Whether nothing would change without `op`, if nothing used its results.
bool isRemovable(mlir::Operation *op);

} // namespace shapefuzz
