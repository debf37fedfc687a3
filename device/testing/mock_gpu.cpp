// A HIP library that passes for two real gfx942. It is the emulator, and
// misbehaves as MOCK_GPU says:
//
// - flaky: the first copy to the host, over all processes, is wrong.
// - wrong: each such copy is wrong.
// - stale: fresh memory holds MOCK_GPU_STALE as floats, and kernels do not run.
// - illegal: a launch gives hipErrorIllegalAddress.
// - abort: a launch prints MOCK_GPU_TEXT and aborts.
// - vanish: only the first process finds a GPU.
//
// It appends a line to MOCK_GPU_LOG for each launch.

#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <string>
#include <sys/resource.h>
#include <unistd.h>
#include <vector>

#define SHAPEFUZZ_QUOTE(name) #name
#define EMULATED(name)                                                         \
  reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, SHAPEFUZZ_QUOTE(name)))

namespace {

constexpr int kGpus = 2;
int chosen = 0;

std::string setting(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

bool is(const char *mode) { return setting("MOCK_GPU") == mode; }

/// True once, over all processes.
bool isFirstTime() {
  int file =
      open((setting("MOCK_GPU_LOG") + ".once").c_str(), O_CREAT | O_EXCL, 0600);
  return file >= 0 && close(file) == 0;
}

} // namespace

hipError_t hipGetDeviceCount(int *count) {
  static const bool hasVanished = is("vanish") && !isFirstTime();
  *count = hasVanished ? 0 : kGpus;
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int) {
  hipError_t status = EMULATED(hipGetDeviceProperties)(properties, 0);
  std::ranges::copy("Mock Instinct", properties->name);
  return status;
}

hipError_t hipSetDevice(int ordinal) {
  chosen = ordinal;
  return EMULATED(hipSetDevice)(0);
}

hipError_t hipDevicePrimaryCtxRetain(hipCtx_t *context, hipDevice_t) {
  return EMULATED(hipDevicePrimaryCtxRetain)(context, 0);
}

hipError_t hipMalloc(void **pointer, size_t size) {
  auto *allocate = reinterpret_cast<hipError_t (*)(void **, size_t)>(
      dlsym(RTLD_NEXT, "hipMalloc"));
  hipError_t status = allocate(pointer, size);
  std::vector<float> old(
      size / sizeof(float) + 1,
      std::strtof(setting("MOCK_GPU_STALE").c_str(), nullptr));
  return status == hipSuccess ? EMULATED(hipMemcpy)(*pointer, old.data(), size,
                                                    hipMemcpyHostToDevice)
                              : status;
}

hipError_t hipMemcpy(void *to, const void *from, size_t size,
                     hipMemcpyKind kind) {
  hipError_t status = EMULATED(hipMemcpy)(to, from, size, kind);
  // IREE reads a result by a copy to mapped memory.
  if (kind == hipMemcpyHostToDevice || size < sizeof(float) ||
      !(is("wrong") || (is("flaky") && isFirstTime())))
    return status;
  constexpr float kWrong = 12345;
  if (kind == hipMemcpyDeviceToDevice)
    return EMULATED(hipMemcpy)(to, &kWrong, sizeof kWrong,
                               hipMemcpyHostToDevice);
  std::memcpy(to, &kWrong, sizeof kWrong);
  return status;
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t size,
                          hipMemcpyKind kind, hipStream_t) {
  return hipMemcpy(to, from, size, kind);
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned blocksX,
                                 unsigned blocksY, unsigned blocksZ,
                                 unsigned threadsX, unsigned threadsY,
                                 unsigned threadsZ, unsigned sharedBytes,
                                 hipStream_t stream, void **kernelParams,
                                 void **extra) {
  rlimit data = {};
  getrlimit(RLIMIT_DATA, &data);
  if (FILE *log = std::fopen(setting("MOCK_GPU_LOG").c_str(), "a")) {
    std::fprintf(log, "GPU %d, memory %s\n", chosen,
                 data.rlim_cur == RLIM_INFINITY ? "unlimited" : "limited");
    std::fclose(log);
  }
  if (is("abort")) {
    std::fputs(setting("MOCK_GPU_TEXT").c_str(), stderr);
    std::abort();
  }
  if (is("illegal"))
    return hipErrorIllegalAddress;
  if (is("stale"))
    return hipSuccess;
  return EMULATED(hipModuleLaunchKernel)(
      function, blocksX, blocksY, blocksZ, threadsX, threadsY, threadsZ,
      sharedBytes, stream, kernelParams, extra);
}
