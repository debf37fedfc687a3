#pragma once

#include "generator/contents.h"
#include "generator/program_builder.h"

namespace shapefuzz {

Schedule drawFromPipeline(const PipelineSpace &pipeline, Choices &choose);

/// What the schedule of a program may rely on, beyond its IR.
struct ProgramFacts {
  DynamicShapes dynamicShapes;
  /// Only the prover can judge it, so it must stay on tensors.
  bool huge = false;
};

/// Stock passes and extra steps that fit the ops in `program`. It may add a
/// transform module to the program.
llvm::Expected<Schedule> drawFreeSchedule(mlir::ModuleOp program,
                                          const ProgramFacts &facts,
                                          const CaseSpace &space,
                                          Choices &choose);

} // namespace shapefuzz
