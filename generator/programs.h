#pragma once

#include "generator/program_builder.h"

namespace shapefuzz {

/// A program of `level` that holds `workload`. Only with `mayBeHuge` can its
/// shapes be too large to run.
GeneratedProgram drawProgram(Choices &choose, ProgramLevel level,
                             Workload workload, bool mayBeHuge,
                             mlir::MLIRContext &context);

/// A function of static tensors with the ops that the tape has. Its first op
/// mostly takes one of `given`.
GeneratedProgram drawConsumer(Choices &choose, ProgramLevel level,
                              mlir::TypeRange given,
                              mlir::MLIRContext &context);

} // namespace shapefuzz
