#pragma once

// The elements of inputs whose shapes are settled.

#include "generator/program_builder.h"
#include "oracle/interpreter/interpreter.h"

namespace shapefuzz {

/// How large the floats of a run are.
struct FloatScale {
  int64_t amplitude;
  /// About one element in this many is not zero.
  int64_t sparsity = 1;
  int64_t denominator = 1;
  /// Holds for the integers of the run too.
  bool positive = false;
};

/// Integers that no float type rounds.
inline constexpr FloatScale kSmallIntegers = {11};
inline constexpr FloatScale kFractions = {40, 1, 13};

/// The extremes of the type, and the neighbours of powers of two.
int64_t drawWideInteger(Choices &choose, unsigned width);

Tensor drawTensor(Choices &choose, const ArgumentSpace &space, FloatScale scale,
                  bool wideIntegers = false);
Inputs drawInputs(Choices &choose, llvm::ArrayRef<ArgumentSpace> spaces,
                  FloatScale scale, bool wideIntegers = false);

bool isExact(const Evaluation &evaluation);

/// The first scale at which a run is exact, and that run. A program that is
/// inexact at each gets small dense values, which keep its error bounds tight.
std::pair<FloatScale, Inputs> drawExactRun(mlir::func::FuncOp function,
                                           llvm::ArrayRef<ArgumentSpace> spaces,
                                           Choices &choose);

/// `inputs`, or others, on which the function meets no NaN and no denormal.
std::optional<Inputs> avoidSpecialFloats(mlir::func::FuncOp function,
                                         llvm::ArrayRef<ArgumentSpace> spaces,
                                         Inputs inputs, Choices &choose,
                                         const EvaluationOptions &options = {});

} // namespace shapefuzz
