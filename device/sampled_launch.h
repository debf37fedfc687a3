#pragma once

#include "core/kernel_launcher.h"

#include <map>
#include <optional>

namespace shapefuzz {

/// A buffer of any size, of which only what a kernel touches is made.
struct PatternedBuffer {
  /// Bytes that hold `pattern` over and over. Any others are uninitialised.
  struct Stretch {
    uint64_t start = 0;
    uint64_t bytes = 0;
    std::string pattern;
  };

  uint64_t bytes = 0;
  std::vector<Stretch> stretches;
};

/// By their offsets. Nothing for one that came from uninitialised memory.
using StoredBytes = std::map<uint64_t, std::optional<uint8_t>>;

/// Runs only `workgroups` of a launch, which HIP has no way to ask for, on an
/// emulator of its own. The kernel takes `buffers`, and then the launch's own
/// arguments. Gives what it stored in each, or fails as a KernelLauncher does.
llvm::Expected<std::vector<StoredBytes>>
launchSample(const KernelLaunch &launch,
             llvm::ArrayRef<PatternedBuffer> buffers,
             llvm::ArrayRef<std::array<uint32_t, 3>> workgroups);

} // namespace shapefuzz
