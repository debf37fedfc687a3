#pragma once

// How fast the interpreter and the emulator are. Times are this process's
// processor time. Each function takes a few seconds at most.

#include "llvm/Support/Error.h"

namespace shapefuzz {

/// The seconds that the interpreter takes for a `linalg.generic` product of two
/// f32 matrices of random fractions, `size` by `size`, with its error bounds.
llvm::Expected<double> interpreterMatmulSeconds(unsigned size = 512);

/// The lane-instructions a second of the emulator, with all its checks, on a
/// matrix product that goes through LDS in tiles of 16 by 16. Only the vector
/// instructions of the loop over tiles count, once for each thread. `size` is a
/// multiple of 16. Fails if the product is wrong.
llvm::Expected<double> emulatorLaneInstructionsPerSecond(unsigned size = 256);

/// What a run costs, divided by what a run of a tenth of its size costs.
struct Growth {
  double time = 0;
  /// Of the most resident memory that the run adds to the process.
  double memory = 0;
};

/// What there is ten times as much of.
enum class Scaled { Elements, Ops };

llvm::Expected<Growth> interpreterGrowth(Scaled scaled);
llvm::Expected<Growth> emulatorGrowth(Scaled scaled);

} // namespace shapefuzz
