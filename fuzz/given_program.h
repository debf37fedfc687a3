#pragma once

#include "check/case_runner.h"

namespace shapefuzz {

/// A user's program.
struct GivenProgram {
  /// Its text, if only the target can take it; otherwise empty.
  std::string text;
  std::string name;
  /// The function of that name, in a form for the interpreter. With `text`
  /// there may be none, and then there are no inputs either.
  mlir::func::FuncOp function;
  std::optional<Inputs> inputs;
};

/// Checks a user's function under each of the runner's pipelines, and under
/// some random schedules if it has those; on a whole compiler, in its plainest
/// configuration. `seed` decides them, and the inputs when there are none.
/// Reports the first finding, or else the first of the cases that say most.
llvm::Expected<Report>
checkGivenProgram(CaseRunner &runner, const GivenProgram &given, uint64_t seed);

} // namespace shapefuzz
