#pragma once

#include "device/trial/kernel_runner.h"
#include "device/trial/random_function.h"

namespace shapefuzz::trial {

/// Where the emulator's `actual` first differs from the output that something
/// else gave; empty if nowhere.
std::string firstDifference(const RandomFunction &function,
                            const std::vector<uint8_t> &expected,
                            const Outcome &actual);

/// Runs the same machine code of so many random functions on a GPU and on the
/// emulator. Fails at the first difference. It loads HIP into this process.
llvm::Error compareWithGpu(Chip chip, unsigned functions);

} // namespace shapefuzz::trial
