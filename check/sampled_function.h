#pragma once

#include "core/judgement.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace shapefuzz {

/// Whether `later` gives what `original` does, at some elements of each result
/// and of each buffer. Those are what some workgroups store, once it has any,
/// and they may take `mostSteps`.
Judgement compareSamples(mlir::func::FuncOp original, mlir::ModuleOp later,
                         uint64_t mostSteps);

} // namespace shapefuzz
