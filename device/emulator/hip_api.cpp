// The part of the HIP API that loads and runs code objects. There is one device
// for each chip, and they share their memory. Every call is synchronous.

#include "device/emulator/dispatch.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <mutex>

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop

using namespace shapefuzz;
using namespace shapefuzz::emulator;

// HIP's header names these two, and leaves them to the runtime to define.
// NOLINTBEGIN(readability-identifier-naming)
struct ihipModuleSymbol_t {
  Module &module;
  const Kernel &kernel;
};
struct ihipModule_t {
  std::unique_ptr<Module> module;
  llvm::StringMap<ihipModuleSymbol_t> functions;
};
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr Chip chips[] = {Chip::Gfx942, Chip::Gfx1100};
thread_local int currentDevice = 0;
std::mutex deviceMutex;

GlobalMemory &memory() {
  // Never destroyed: a client may release memory while the process exits.
  static auto *memory = new GlobalMemory;
  return *memory;
}

/// Without a file to write to, the diagnoses go to standard error.
void publish(llvm::ArrayRef<Diagnosis> diagnoses) {
  if (diagnoses.empty())
    return;
  const char *path = std::getenv(diagnosisFileVariable);
  std::error_code error;
  std::optional<llvm::raw_fd_ostream> file;
  if (path)
    file.emplace(path, error, llvm::sys::fs::OF_Append);
  for (const Diagnosis &diagnosis : diagnoses)
    (file && !error ? *file : llvm::errs()) << toJsonLine(diagnosis);
}

hipError_t statusOf(DiagnosisKind kind, hipError_t refusal) {
  switch (kind) {
  case DiagnosisKind::MemoryFault:
    return hipErrorIllegalAddress;
  case DiagnosisKind::Hang:
    return hipErrorLaunchTimeOut;
  case DiagnosisKind::Unsupported:
  case DiagnosisKind::InvalidRequest:
    return refusal;
  default:
    return hipErrorLaunchFailure;
  }
}

/// Runs `body` alone. `refusal` is the status for a request that cannot be met.
hipError_t guarded(hipError_t refusal, llvm::function_ref<llvm::Error()> body) {
  std::lock_guard lock(deviceMutex);
  hipError_t status = hipSuccess;
  llvm::handleAllErrors(body(), [&](const Failure &error) {
    publish(error.diagnosis);
    status = statusOf(error.diagnosis.kind, refusal);
  });
  return status;
}

llvm::Error invalid(const llvm::Twine &message) {
  return failure(DiagnosisKind::InvalidRequest, message);
}

/// HIP takes a pointer to each argument, or all of them in one buffer.
llvm::Expected<std::vector<uint8_t>>
gatherArguments(const Kernel &kernel, void **each, void **extra) {
  std::vector<uint8_t> bytes;
  for (const KernelArgument &argument : kernel.arguments) {
    if (argument.isHidden())
      continue;
    bytes.resize(
        std::max<size_t>(bytes.size(), argument.offset + argument.size));
    if (each)
      std::copy_n(static_cast<uint8_t *>(*each++), argument.size,
                  bytes.begin() + argument.offset);
  }
  if (each)
    return bytes;

  const uint8_t *buffer = nullptr;
  size_t size = 0;
  for (; extra && *extra != HIP_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == HIP_LAUNCH_PARAM_BUFFER_POINTER)
      buffer = static_cast<uint8_t *>(extra[1]);
    else if (*extra == HIP_LAUNCH_PARAM_BUFFER_SIZE)
      size = *static_cast<size_t *>(extra[1]);
  }
  // A caller may pad the buffer as a struct would be.
  if (size < bytes.size() || size > llvm::alignTo(bytes.size(), 8))
    return invalid(llvm::formatv("{0} takes {1} bytes of arguments, not {2}",
                                 kernel.name, bytes.size(), size));
  std::copy_n(buffer, bytes.size(), bytes.begin());
  return bytes;
}

bool isDevice(int ordinal) {
  return ordinal >= 0 && ordinal < std::ssize(chips);
}

} // namespace

hipError_t hipInit(unsigned /*flags*/) { return hipSuccess; }
hipError_t hipDeviceSynchronize() { return hipSuccess; }

const char *hipGetErrorName(hipError_t error) {
#define SHAPEFUZZ_NAME(status)                                                 \
  case status:                                                                 \
    return #status;
  switch (error) {
    SHAPEFUZZ_NAME(hipSuccess)
    SHAPEFUZZ_NAME(hipErrorInvalidValue)
    SHAPEFUZZ_NAME(hipErrorOutOfMemory)
    SHAPEFUZZ_NAME(hipErrorInvalidDevice)
    SHAPEFUZZ_NAME(hipErrorInvalidImage)
    SHAPEFUZZ_NAME(hipErrorNotFound)
    SHAPEFUZZ_NAME(hipErrorIllegalAddress)
    SHAPEFUZZ_NAME(hipErrorLaunchTimeOut)
    SHAPEFUZZ_NAME(hipErrorLaunchFailure)
  default:
    return "hipErrorUnknown";
  }
}

hipError_t hipGetDeviceCount(int *count) {
  *count = std::ssize(chips);
  return hipSuccess;
}

hipError_t hipSetDevice(int ordinal) {
  if (!isDevice(ordinal))
    return hipErrorInvalidDevice;
  currentDevice = ordinal;
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int ordinal) {
  if (!isDevice(ordinal))
    return hipErrorInvalidDevice;
  *properties = {};
  llvm::copy(emulatorName, properties->name);
  llvm::copy(toString(chips[ordinal]), properties->gcnArchName);
  properties->warpSize = waveSize(chips[ordinal]);
  return hipSuccess;
}

hipError_t hipMalloc(void **pointer, size_t size) {
  return guarded(hipErrorOutOfMemory, [&] {
    uint64_t address = 0;
    llvm::Error error = memory().allocate(size).moveInto(address);
    *pointer = std::bit_cast<void *>(address);
    return error;
  });
}

hipError_t hipFree(void *pointer) {
  return guarded(hipErrorInvalidValue, [&]() -> llvm::Error {
    if (pointer && !memory().release(std::bit_cast<uint64_t>(pointer)))
      return invalid(llvm::formatv("no allocation starts at {0}", pointer));
    return llvm::Error::success();
  });
}

hipError_t hipMemcpy(void *to, const void *from, size_t size,
                     hipMemcpyKind kind) {
  return guarded(hipErrorInvalidValue, [&]() -> llvm::Error {
    if (size == 0)
      return llvm::Error::success();
    if (kind == hipMemcpyHostToDevice)
      return memory().upload(std::bit_cast<uint64_t>(to),
                             {static_cast<const uint8_t *>(from), size});
    if (kind != hipMemcpyDeviceToHost)
      return failure(DiagnosisKind::Unsupported,
                     "the emulator copies only between host and device");
    auto uninitialised = memory().download(std::bit_cast<uint64_t>(from),
                                           {static_cast<uint8_t *>(to), size});
    if (!uninitialised)
      return uninitialised.takeError();
    publish(*uninitialised);
    return llvm::Error::success();
  });
}

hipError_t hipModuleLoadData(hipModule_t *handle, const void *image) {
  return guarded(hipErrorInvalidImage, [&]() -> llvm::Error {
    llvm::Expected<CodeObject> object = CodeObject::parse(image);
    if (!object)
      return object.takeError();
    if (object->chip != chips[currentDevice])
      return invalid("the code object is for " + toString(object->chip) +
                     ", and the device is a " + toString(chips[currentDevice]));
    auto module = Module::load(std::move(*object), memory());
    if (!module)
      return module.takeError();
    *handle = new ihipModule_t{std::move(*module)};
    return llvm::Error::success();
  });
}

hipError_t hipModuleUnload(hipModule_t handle) {
  std::lock_guard lock(deviceMutex);
  delete handle;
  return hipSuccess;
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t handle,
                                const char *name) {
  return guarded(hipErrorNotFound, [&]() -> llvm::Error {
    Module &module = *handle->module;
    auto kernel = module.object.kernels.find(name);
    if (kernel == module.object.kernels.end())
      return invalid(llvm::Twine("the code object has no kernel ") + name);
    *function =
        &handle->functions
             .try_emplace(name, ihipModuleSymbol_t{module, kernel->second})
             .first->second;
    return llvm::Error::success();
  });
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned blocksX,
                                 unsigned blocksY, unsigned blocksZ,
                                 unsigned threadsX, unsigned threadsY,
                                 unsigned threadsZ, unsigned sharedBytes,
                                 hipStream_t /*stream*/, void **kernelParams,
                                 void **extra) {
  return guarded(hipErrorInvalidValue, [&]() -> llvm::Error {
    auto arguments = gatherArguments(function->kernel, kernelParams, extra);
    if (!arguments)
      return arguments.takeError();
    return runKernel(memory(), function->module, function->kernel,
                     {{blocksX, blocksY, blocksZ},
                      {threadsX, threadsY, threadsZ},
                      sharedBytes,
                      std::move(*arguments)});
  });
}
