#pragma once

// How some elements stand for a program that is too large to run.

#include "core/judgement.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "oracle/evaluation.h"

namespace shapefuzz {

/// Each gives one flat result.
using Sampler = llvm::function_ref<llvm::Expected<Evaluation>(const Inputs &)>;
using ElementSource =
    llvm::function_ref<llvm::Expected<Evaluation>(llvm::ArrayRef<int64_t>)>;

/// The first patterns for the arguments on which a sample is exact, or else on
/// which it counts.
llvm::Expected<Inputs> chooseInputs(mlir::func::FuncOp function,
                                    Sampler sample);

/// Short runs at both ends, in the middle and at random.
std::vector<int64_t> someOf(int64_t count);

/// The elements of a sample at those of its positions.
Output partOf(const Output &sample, llvm::ArrayRef<int64_t> positions);

/// Compares one part of a sample after another, from both ends, until `budget`
/// steps are spent. Gives `pass`, `wrong-result` or `unsupported`, and the
/// share that it got to.
std::pair<Judgement, double> judgeInParts(const Output &sample,
                                          ElementSource expectedAt,
                                          const std::string &output,
                                          llvm::ArrayRef<int64_t> shape,
                                          uint64_t budget);

} // namespace shapefuzz
