#pragma once

#include "core/kernel_launcher.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "oracle/evaluation.h"
#include "llvm/Support/Error.h"

namespace shapefuzz {

/// Runs a program with all its floats in f64, but for conversions to a narrower
/// type, which still round. The results are f64 too. Their error bounds mean
/// nothing: runs with noise show how far they can move.
struct Widening {
  /// What is moved at random by about as much as its declared type rounds it.
  enum class Noise {
    None,
    /// Constants, conversions, divisions and library functions: what a pass may
    /// fold, drop or approximate.
    Folding,
    /// Those, and the result of every other op.
    Rounding,
  };
  Noise noise = Noise::None;
  uint64_t seed = 0;
};

/// What a `stream.cmd.dispatch` of IREE asks for.
struct DispatchRequest {
  /// The names of the executable and of its function.
  llvm::StringRef executable;
  llvm::StringRef function;
  Shape workload;
  Shape constants;
  /// The bytes of each binding, which the kernel may change.
  std::vector<std::string> bindings;
};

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
  /// The program is a compiler's input, and is held to preconditions that MLIR
  /// documents but that its own passes break without harm. docs/interpreter.md
  /// lists them.
  bool isOriginal = false;
  /// Two things that MLIR's passes make are undefined behaviour: an empty slice
  /// that leaves its source along some dim, and a vector access that leaves
  /// its row.
  bool checksEmptySlices = false;
  bool checksRows = false;
  /// So is a `vector.load` with a lane out of bounds.
  bool checksVectorLoads = false;
  /// The program is a compiler's output, in which an op may have been hoisted
  /// to where the original did not run it. Unless it traps or has an effect,
  /// its undefined behaviour counts only once its result is used.
  bool maySpeculate = false;
  /// A program that looks at the bits of a float is then unsupported.
  std::optional<Widening> widening;
  /// The inputs give only their shapes, and their elements are unknowns. An
  /// index or a branch that depends on one is unsupported.
  bool isSymbolic = false;
  /// For a function of static shapes that is too large to run. Each argument
  /// holds its input's elements over and over. Of a loop over workgroups only
  /// some iterations run, and the outputs hold what those stored: see
  /// Output::positions.
  bool samplesWorkgroups = false;
  /// If it is given, any other of Evaluation::unknowns is unsupported: a pass
  /// that brings in a call means something by it.
  const std::set<std::string> *allowedUnknowns = nullptr;
  /// Runs each `stream.cmd.dispatch`, which is unsupported without it.
  llvm::function_ref<llvm::Error(DispatchRequest &)> dispatcher;
};

/// Runs `function`, which must verify, and leaves it unchanged. A scalar,
/// vector or memref argument takes a Tensor too. Fails with a VerdictError:
/// - `undefined-input` for undefined behaviour: the op, its location, the
/// cause;
/// - `unsupported` for an op or type that it does not know, by name, and for a
///   value that is too large, or a run that takes too long or too much memory;
/// - `wrong-result` for a loop that passes the trip limit;
/// - whatever the launcher fails with.
/// Inputs that do not fit the signature give a plain error.
llvm::Expected<Evaluation> evaluate(mlir::func::FuncOp function,
                                    llvm::ArrayRef<Tensor> inputs,
                                    const EvaluationOptions &options = {});

/// Whether the interpreter knows every op and type in `function`, and in the
/// functions and kernels that it calls. It runs nothing.
bool canInterpret(mlir::func::FuncOp function);

/// Whether its static shapes alone show that a run would pass a limit.
bool isTooLargeToRun(mlir::func::FuncOp function,
                     uint64_t stepLimit = EvaluationOptions().stepLimit);

} // namespace shapefuzz
