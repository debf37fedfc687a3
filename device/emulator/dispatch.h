#pragma once

#include "device/emulator/module.h"

namespace shapefuzz::emulator {

/// The bytes of LDS that a workgroup may have.
inline constexpr uint64_t sharedCapacity = 64 << 10;

struct Dispatch {
  std::array<uint32_t, 3> blocks;
  std::array<uint32_t, 3> threads;
  uint32_t dynamicSharedBytes;
  /// The explicit arguments, each at its offset.
  std::vector<uint8_t> arguments;
  /// If it is not empty, only these workgroups run.
  std::vector<std::array<uint32_t, 3>> sample;
};

/// Runs the workgroups one after the other, and the waves of each in turn from
/// barrier to barrier. Stops at the first diagnosis; see Run for suspicions.
llvm::Error runKernel(GlobalMemory &memory, Module &module,
                      const Kernel &kernel, const Dispatch &dispatch);

} // namespace shapefuzz::emulator
