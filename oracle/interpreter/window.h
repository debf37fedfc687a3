#pragma once

// Some elements of what a function of any static size computes. Only what they
// depend on is interpreted. Argument `i` holds the elements of `inputs[i]` over
// and over, in row-major order.

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "oracle/evaluation.h"
#include "llvm/Support/Error.h"

namespace shapefuzz {

/// Each gives one result, with an element for each row-major position. They
/// fail as `evaluate` does, and with `unsupported` if that takes too much.
llvm::Expected<Evaluation> evaluateResultAt(mlir::func::FuncOp function,
                                            const Inputs &inputs,
                                            unsigned result,
                                            llvm::ArrayRef<int64_t> positions);
/// For the source of a kernel: what it leaves in one of its buffers.
llvm::Expected<Evaluation> evaluateBufferAt(mlir::func::FuncOp kernel,
                                            const Inputs &inputs,
                                            unsigned argument,
                                            llvm::ArrayRef<int64_t> positions);

} // namespace shapefuzz
