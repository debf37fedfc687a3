#pragma once

// Ops whose work is done outside the program: prints, IREE's checks, calls
// without a body, and ops that the compiler under test does not know either.

#include "oracle/interpreter/op_table.h"

namespace shapefuzz::interpreter {

/// Runs an op or a call of which nothing is known.
extern const OpSemantics kArbitrary;

/// Whether kArbitrary may stand for an op that is in no table.
bool isUnknownToAll(mlir::Operation *op);

/// "test.sink", or "@source" for a call.
std::string outsideNameOf(mlir::Operation *op);

/// Starts an entry of the call log, and gives how many of that name came
/// before.
uint64_t logCall(const Execution &at, llvm::StringRef name);

/// Null unless it is one of the functions of mlir-runner's libraries that
/// print.
const OpSemantics *findPrintFunction(mlir::func::FuncOp declaration);

} // namespace shapefuzz::interpreter
