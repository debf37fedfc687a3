#pragma once

#include "generator/program_builder.h"

// Changes to a user's function. Each leaves a program that verifies. None
// touches the body of a reduction or a buffer's aliases, where a transform may
// rely on more than the verifier and the interpreter check.

namespace shapefuzz {

/// Gives an extent another size or an element type another width throughout,
/// reorders the loops or the indices of a `linalg.generic`, or hands an op
/// another value. It may find nothing to change.
void editSeed(Program &program, llvm::StringRef function, Choices &choose);

/// Halves all large extents for as long as the program verifies.
void shrinkSeed(Program &program);

/// The types of the function's results that generated ops can take.
llvm::SmallVector<mlir::Type> offeredBy(mlir::func::FuncOp function);

/// Appends the body of `consumer`, whose arguments take the results of
/// `function` that have their type, and otherwise become arguments.
void appendConsumer(mlir::func::FuncOp function, mlir::func::FuncOp consumer);

} // namespace shapefuzz
