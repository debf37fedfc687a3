#pragma once

// What a kernel's descriptor asks for, and the state that it starts in.

#include "device/emulator/dispatch.h"
#include "device/emulator/wave.h"

namespace shapefuzz::emulator {

uint64_t threadCount(const Dispatch &dispatch);
uint64_t sharedBytes(const Kernel &kernel, const Dispatch &dispatch);
/// For each lane.
uint64_t scratchBytes(const Kernel &kernel);

/// Fails where hardware would refuse the launch, or the emulator cannot run it.
llvm::Error checkDispatch(Chip chip, const Kernel &kernel,
                          const Dispatch &dispatch);

/// What a kernel may read about its launch.
std::vector<uint8_t> launchDataOf(const Kernel &kernel,
                                  const Dispatch &dispatch);

/// `launchData` holds what launchDataOf gave.
void startWave(Wave &wave, const Dispatch &dispatch,
               const GlobalMemory::Owned &launchData);

} // namespace shapefuzz::emulator
