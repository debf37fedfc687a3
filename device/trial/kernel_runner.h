#pragma once

// Runs a kernel `@k(ptr %in, ptr %out)`.

#include "core/verdict.h"
#include "device/hip_device.h"

#include <cstring>

namespace shapefuzz::trial {

/// The last dword of the descriptor of a raw buffer with range checks.
inline uint32_t rawBufferFlags(Chip chip) {
  return isCdna(chip) ? 0x27000 : 0x31027000;
}

struct RunOptions {
  uint32_t threads = 1;
  uint32_t blocks = 1;
  std::vector<uint8_t> input;
  /// The output starts uninitialised.
  size_t outputBytes = 0;
  DeviceChoice device = DeviceChoice::Emulator;
};

struct Outcome {
  Verdict verdict = Verdict::Pass;
  std::string message;
  std::vector<uint8_t> output;
  std::vector<UninitialisedRange> uninitialised;

  template <typename T>
  std::vector<T> as() const {
    std::vector<T> values(output.size() / sizeof(T));
    std::memcpy(values.data(), output.data(), values.size() * sizeof(T));
    return values;
  }
};

template <typename T>
std::vector<uint8_t> bytesOf(const std::vector<T> &values) {
  const auto *first = reinterpret_cast<const uint8_t *>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

Outcome runCodeObject(llvm::StringRef codeObject, Chip chip,
                      const RunOptions &options);

/// The module of a kernel that runs `body`, in which `%tid` and `%block` are
/// the i32 ids along x, and `%mine` points to dword `%tid` of `%out`. `@lds` is
/// 1024 bytes of LDS. `features` are LLVM's, such as `wave64`.
std::string kernelModule(llvm::StringRef body, llvm::StringRef features = "");
inline constexpr llvm::StringLiteral wave64 = "+wavefrontsize64";

/// Compiles and runs a module. One that does not compile is a
/// `compile-failure`.
Outcome runModule(llvm::StringRef llvmIr, Chip chip, const RunOptions &options,
                  unsigned level = 2);

} // namespace shapefuzz::trial
