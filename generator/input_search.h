#pragma once

#include "generator/program_builder.h"

namespace shapefuzz {

struct SearchEffort {
  /// A function whose arguments leave no freedom gets at most three.
  size_t runs = 24;
  /// Shared by the guesses and their runs, so that a large program gets fewer
  /// runs and an endless one does not stall the search. When absent, it is
  /// large, and a function that leaves nothing to guess has no limit.
  std::optional<int64_t> steps;
  /// The most runs with unusual values that come after those.
  size_t extraRuns = 15;
  /// A function that needs more than `steps` may have one run of this many.
  std::optional<int64_t> stepsOfOnlyRun;
};

/// Runs of any function, on each of which the interpreter finds it defined.
llvm::Expected<std::vector<Inputs>> searchRuns(mlir::func::FuncOp function,
                                               ProgramLevel level,
                                               Choices &choose,
                                               SearchEffort effort = {});

} // namespace shapefuzz
