#pragma once

#include "oracle/interpreter/row_program.h"

namespace shapefuzz::interpreter {

/// Gives the operands as views that have one dimension for each loop. It may
/// fail.
using LoopViews = llvm::function_ref<llvm::SmallVector<Shaped, 4>()>;

/// Runs all points of a structured op, whose last `program.yielded.size()`
/// operands are its outputs. The lanes of a row are different elements of the
/// outputs, and each goes through its reduction in the plain order.
///
/// Returns false, with nothing changed, where the order of the points could
/// matter: when operands overlap, accesses can race, or anything fails.
bool runInRows(const Execution &at, const RowProgram &program, LoopViews views);

} // namespace shapefuzz::interpreter
