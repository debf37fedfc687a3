#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace shapefuzz {

enum class DeviceChoice {
  /// A real GPU of the chip if there is one, else the emulator.
  Auto,
  Hip,
  Emulator,
};

using DeviceAddress = uint64_t;

struct KernelLaunch {
  /// A linked ELF file.
  llvm::StringRef codeObject;
  llvm::StringRef kernel;
  std::array<uint32_t, 3> blocks = {1, 1, 1};
  std::array<uint32_t, 3> threads = {1, 1, 1};
  uint32_t dynamicSharedBytes = 0;
  /// The little-endian bytes of each explicit parameter.
  std::vector<llvm::SmallVector<uint8_t, 8>> arguments;
};

/// Bytes that a kernel may use, counted from one of its pointers.
struct BoundRange {
  uint64_t argument = 0;
  uint64_t start = 0;
  uint64_t bytes = 0;
};

/// For each launch of the kernel whose 32-bit arguments are `constants`.
struct KernelBindings {
  std::string kernel;
  std::vector<uint64_t> constants;
  std::vector<BoundRange> ranges;
};

/// Downloaded bytes that were never written, or were computed from such bytes.
struct UninitialisedRange {
  /// Counted from the start of the download; `end` is exclusive.
  uint64_t begin = 0;
  uint64_t end = 0;
  /// The instruction, lane and address that read uninitialised memory, or that
  /// nothing wrote these bytes.
  std::string origin;
};

/// A device with memory of its own. Every call is synchronous, and fails with a
/// VerdictError: `memory-fault`, `race`, `hang`, `wrong-result` (uninitialised
/// data reached an address or a branch), `unsupported` or `tool-error`.
class KernelLauncher {
public:
  virtual ~KernelLauncher() = default;

  /// The memory starts uninitialised. `bytes` may be zero.
  virtual llvm::Expected<DeviceAddress> allocate(uint64_t bytes) = 0;
  virtual void release(DeviceAddress allocation) = 0;
  virtual llvm::Error upload(DeviceAddress to,
                             llvm::ArrayRef<uint8_t> bytes) = 0;
  /// Hardware cannot tell what is uninitialised, and returns no ranges.
  virtual llvm::Expected<std::vector<UninitialisedRange>>
  download(DeviceAddress from, llvm::MutableArrayRef<uint8_t> bytes) = 0;
  virtual llvm::Error launch(const KernelLaunch &launch) = 0;

  /// The name that reports give this device.
  virtual std::string name() const = 0;
  virtual bool isEmulator() const = 0;
};

} // namespace shapefuzz
