#pragma once

#include "core/program.h"

namespace shapefuzz::iree {

/// Replaces each use of the CPU's `mmt4d` microkernel, as an op or as a call,
/// by the structured op that it stands for. Other microkernels stay.
void replaceMicrokernels(mlir::func::FuncOp kernel);

} // namespace shapefuzz::iree
