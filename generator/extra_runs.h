#pragma once

// Ordinary runs have small distinct values, none of them zero, which show a
// misplaced element best. These runs show what those cannot.

#include "core/schedule.h"
#include "generator/program_builder.h"

namespace shapefuzz {

enum class Unusual {
  /// The extremes of each type, and the neighbours of powers of two.
  WideIntegers,
  /// Zeros, equal elements, and the function's constants with their neighbours.
  Ties,
  /// Some elements are NaN or infinite.
  SpecialFloats,
  /// Floats that use all their bits: around 1, and as small as a model's
  /// weights.
  Fractions,
  SmallFractions,
};

/// The kinds that the function has arguments for, and that a compiler of this
/// level promises to keep.
llvm::SmallVector<Unusual> unusualKindsFor(mlir::func::FuncOp function,
                                           ProgramLevel level);

/// `ordinary`, a defined run that was drawn from `spaces`, with unusual values
/// in as many arguments as leave the function defined; nothing if none does.
std::optional<Inputs> drawUnusualRun(mlir::func::FuncOp function,
                                     ProgramLevel level,
                                     llvm::ArrayRef<ArgumentSpace> spaces,
                                     const Inputs &ordinary, Unusual kind,
                                     Choices &choose);

/// Adds up to `most` defined runs in which memref arguments share their memory,
/// if every pass of the schedule allows for that.
void addAliasedRuns(mlir::func::FuncOp function, const Schedule &schedule,
                    std::vector<Inputs> &runs, size_t most = 12);

} // namespace shapefuzz
