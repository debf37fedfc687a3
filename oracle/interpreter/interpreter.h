#pragma once

#include "core/kernel_launcher.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "oracle/evaluation.h"
#include "llvm/Support/Error.h"

namespace shapefuzz {

struct EvaluationOptions {
  /// Runs each `gpu.launch_func` into a `gpu.binary`. Without one, such a
  /// launch is unsupported.
  KernelLauncher *launcher = nullptr;
  /// A step is one op executed, or one element that an op makes or moves.
  uint64_t stepLimit = 2'000'000'000;
  /// A loop without bounds, an `scf.while` or a cycle of branches, that goes
  /// round more often than this is a `wrong-result`.
  uint64_t tripLimit = UINT64_MAX;
  /// The lanes that a shuffle or a subgroup reduction spans. When absent, it is
  /// what a kernel's matrix instructions or shuffle widths
  /// imply, or else 64.
  std::optional<unsigned> subgroupSize;
  /// The program is a compiler's input. A transfer's index in a dimension that
  /// its vector lacks must then be in bounds even where no lane is moved, and
  /// `in_bounds` must hold for a lane that another dimension leaves out. In a
  /// compiled program neither does harm.
  bool isOriginal = false;
  /// An empty slice that starts outside its source, and not at its end, is
  /// undefined behaviour. MLIR's tiling makes such slices, and its runtime
  /// verification refuses them.
  bool checksEmptySlices = false;
  /// The program is a compiler's output, in which an op that MLIR declares free
  /// to speculate may run where the original did not run it. Its undefined
  /// behaviour then counts only once its result is used.
  bool maySpeculate = false;
};

/// Runs `function`, which must verify, and leaves it unchanged. A scalar,
/// vector or memref argument takes a Tensor too. Fails with a VerdictError:
/// - `undefined-input` for undefined behaviour: the op, its location, the
/// cause;
/// - `unsupported` for an op or type that it does not know, by name, and for a
///   value that is too large or a run that is too long;
/// - `wrong-result` for a loop that passes the trip limit;
/// - whatever the launcher fails with.
/// Inputs that do not fit the signature give a plain error.
llvm::Expected<Evaluation> evaluate(mlir::func::FuncOp function,
                                    llvm::ArrayRef<Tensor> inputs,
                                    const EvaluationOptions &options = {});

/// Whether the interpreter knows every op and type in `function`, and in the
/// functions and kernels that it calls. It runs nothing.
bool canInterpret(mlir::func::FuncOp function);

} // namespace shapefuzz
