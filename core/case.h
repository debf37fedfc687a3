#pragma once

#include "core/schedule.h"
#include "core/tensor.h"

#include "core/case_space.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include <string>
#include <vector>

namespace shapefuzz {

/// One test of a compiler. It is plain data, so it can cross processes.
struct Case {
  /// MLIR text. It may hold a transform schedule, which a
  /// `transform-interpreter` step runs.
  std::string program;
  std::string function = "main";
  /// The inputs of each run. There are none when the shapes are too large to
  /// run, and only the prover can judge.
  std::vector<Inputs> runs;
  Schedule schedule;

  bool operator==(const Case &) const = default;
};

/// Finds runs on which a function is defined, from a seed. The generator's
/// makeInputs is one.
using InputMaker = llvm::Expected<std::vector<Inputs>> (*)(mlir::func::FuncOp,
                                                           uint64_t seed,
                                                           ProgramLevel,
                                                           const Schedule &);

} // namespace shapefuzz
