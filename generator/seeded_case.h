#pragma once

#include "core/case.h"
#include "generator/program_builder.h"

namespace shapefuzz {

/// The case of a recipe that has a base. `pipeline` is null for a free
/// schedule. Fails with `undefined-input` when no inputs can be found.
llvm::Expected<Case> drawSeededCase(const Recipe &recipe,
                                    const PipelineSpace *pipeline,
                                    const CaseSpace &space, Choices &choose,
                                    mlir::MLIRContext &context);

} // namespace shapefuzz
