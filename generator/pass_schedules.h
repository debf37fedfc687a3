#pragma once

#include "generator/contents.h"
#include "generator/program_builder.h"

namespace shapefuzz {

inline constexpr const char *kTransformPass = "transform-interpreter";

Schedule drawFromPipeline(const PipelineSpace &pipeline, Choices &choose);

/// What the schedule of a program may rely on, beyond its IR.
struct ProgramFacts {
  DynamicShapes dynamicShapes;
  /// Only the prover can judge it, so it must stay on tensors.
  bool huge = false;
  /// Passes that its author had in mind, which are drawn more often.
  std::vector<Step> favoured;
};

/// Whether free schedules have this pass, which must then keep any program's
/// meaning.
bool isDrawnFreely(llvm::StringRef pass, const CaseSpace &space);

/// A member of `pipeline`. If that is null and the space has random schedules,
/// stock passes and extra steps that fit the ops in `program`, to which it may
/// add a transform module.
llvm::Expected<Schedule> drawScheduleFor(mlir::ModuleOp program,
                                         const ProgramFacts &facts,
                                         const PipelineSpace *pipeline,
                                         const CaseSpace &space,
                                         Choices &choose);

} // namespace shapefuzz
