#pragma once

#include "check/checker.h"

namespace shapefuzz {

/// Judges the kernels of a program that is too large to run: their launches
/// against the chip's limits, and some workgroups of each on the emulator
/// against the elements that its source gives.
Judgement judgeLargeKernels(const Workbench &bench, const CompileJob &job,
                            const CheckOptions &options,
                            Measurements &measurements);

} // namespace shapefuzz
