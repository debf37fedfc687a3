#pragma once

#include "generator/program_builder.h"

namespace shapefuzz {

/// The runs of a generated program.
std::vector<Inputs> drawRuns(const GeneratedProgram &program, Choices &choose);

/// Runs of any function, on each of which the interpreter finds it defined.
llvm::Expected<std::vector<Inputs>>
searchRuns(mlir::func::FuncOp function, ProgramLevel level, Choices &choose);

} // namespace shapefuzz
