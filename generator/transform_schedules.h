#pragma once

#include "generator/pass_schedules.h"

namespace shapefuzz {

/// Adds a transform module to `program`, unless it draws nothing that the
/// target knows, and says whether it did. It updates `contents` to what the
/// module will leave. Only when `runsFirst` does it aim at single ops, which
/// any earlier pass might replace.
llvm::Expected<bool> addTransformModule(mlir::ModuleOp program,
                                        const ProgramFacts &facts,
                                        const CaseSpace &space, bool runsFirst,
                                        Contents &contents, Choices &choose);

} // namespace shapefuzz
