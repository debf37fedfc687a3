#pragma once

#include "check/case_runner.h"
#include "generator/recipe.h"

namespace shapefuzz {

/// The functions of every `.mlir` file in or below each path of `--seeds`. It
/// says on standard error what it took and what it left out, and fails for a
/// path that gives nothing.
llvm::Expected<std::vector<SeedProgram>>
readSeeds(llvm::ArrayRef<std::string> paths, CaseRunner &runner);

} // namespace shapefuzz
