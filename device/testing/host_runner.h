#pragma once

#include "device/trial/random_function.h"

#include "llvm/Support/Error.h"

namespace shapefuzz::trial {

/// Compiles the function for the host, without optimising, and calls it for
/// each thread. Returns the output.
llvm::Expected<std::vector<uint8_t>> runOnHost(const RandomFunction &function);

} // namespace shapefuzz::trial
