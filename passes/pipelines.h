#pragma once

#include "core/case_space.h"
#include "core/chip.h"

#include <vector>

namespace shapefuzz {

/// Whole pipelines, one step for each pass, from functions on tensors down to
/// host functions that launch the kernels of one `gpu.binary`.
std::vector<PipelineSpace> gpuPipelines(Chip chip);

/// The same pipelines, cut before the conversion to ROCDL, which is as far as
/// the interpreter can follow.
std::vector<PipelineSpace> transformPipelines(Chip chip);

/// Passes that expose upstream pattern sets which no stock pass applies. They
/// may run on any program, in any order.
std::vector<StepSpace> patternSteps();

} // namespace shapefuzz
