#pragma once

#include "llvm/Support/Error.h"

#include <hip/hip_runtime_api.h>

#define SHAPEFUZZ_HIP_FUNCTIONS(X)                                             \
  X(hipInit)                                                                   \
  X(hipGetErrorName)                                                           \
  X(hipGetDeviceCount)                                                         \
  X(hipGetDeviceProperties)                                                    \
  X(hipSetDevice)                                                              \
  X(hipDeviceSynchronize)                                                      \
  X(hipMemset)                                                                 \
  X(hipFree)                                                                   \
  X(hipMemcpy)                                                                 \
  X(hipModuleLoadData)                                                         \
  X(hipModuleUnload)                                                           \
  X(hipModuleGetFunction)                                                      \
  X(hipModuleLaunchKernel)

namespace shapefuzz {

/// The functions that we call in a HIP runtime.
struct HipLibrary {
  /// `path` is as for `dlopen`. The library stays loaded.
  static llvm::Expected<HipLibrary> load(const std::string &path);

// NOLINTNEXTLINE(bugprone-macro-parentheses): declares a member
#define SHAPEFUZZ_DECLARE(name) decltype(&::name) name = nullptr;
  SHAPEFUZZ_HIP_FUNCTIONS(SHAPEFUZZ_DECLARE)
#undef SHAPEFUZZ_DECLARE
  /// Spelled out because HIP's header overloads it.
  hipError_t (*hipMalloc)(void **, size_t) = nullptr;
};

} // namespace shapefuzz
