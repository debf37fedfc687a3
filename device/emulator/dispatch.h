#pragma once

#include "device/emulator/launch.h"

namespace shapefuzz::emulator {

struct Dispatch {
  std::array<uint32_t, 3> blocks;
  std::array<uint32_t, 3> threads;
  uint32_t dynamicSharedBytes;
  /// The explicit arguments, each at its offset.
  std::vector<uint8_t> arguments;
  /// If it is not empty, only these workgroups run.
  std::vector<std::array<uint32_t, 3>> sample;
  /// In an allocation that has some of these, the kernel may use no other byte.
  std::vector<Interval> bindings;
};

/// Runs the workgroups one after the other, and the waves of each in turn from
/// barrier to barrier. Stops at the first diagnosis; see Doubt for suspicions.
llvm::Error runKernel(GlobalMemory &memory, Module &module,
                      const Kernel &kernel, const Dispatch &dispatch);

} // namespace shapefuzz::emulator
