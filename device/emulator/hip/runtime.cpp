#include "device/emulator/hip/runtime.h"

#include "llvm/Support/FileSystem.h"

#include <mutex>

namespace shapefuzz::emulator {

GlobalMemory &memory() {
  // Never destroyed: a client may release memory while the process exits.
  static auto *memory = new GlobalMemory;
  return *memory;
}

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

static hipError_t statusOf(DiagnosisKind kind, hipError_t refusal) {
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

hipError_t guarded(hipError_t refusal, llvm::function_ref<llvm::Error()> body) {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  hipError_t status = hipSuccess;
  llvm::handleAllErrors(body(), [&](const Failure &error) {
    publish(error.diagnosis);
    status = statusOf(error.diagnosis.kind, refusal);
  });
  return status;
}

hipError_t refuse(const llvm::Twine &what) {
  return guarded(hipErrorNotSupported, [&] {
    return failure(DiagnosisKind::Unsupported,
                   "the emulator does not implement " + what);
  });
}

} // namespace shapefuzz::emulator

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
    SHAPEFUZZ_NAME(hipErrorInvalidContext)
    SHAPEFUZZ_NAME(hipErrorNotFound)
    SHAPEFUZZ_NAME(hipErrorNotSupported)
    SHAPEFUZZ_NAME(hipErrorIllegalAddress)
    SHAPEFUZZ_NAME(hipErrorLaunchTimeOut)
    SHAPEFUZZ_NAME(hipErrorLaunchFailure)
  default:
    return "hipErrorUnknown";
  }
}

const char *hipGetErrorString(hipError_t error) {
  return error == hipSuccess ? "no error" : "see the emulator's diagnosis";
}

// IREE's runtime refuses a library that lacks one of these, though it calls
// them only for graphs, memory pools, managed memory and tracing. A label gives
// each its name without its parameters.
#define SHAPEFUZZ_REFUSE(name)                                                 \
  [[gnu::visibility("default")]] hipError_t refuse_##name() asm(#name);        \
  hipError_t refuse_##name() { return shapefuzz::emulator::refuse(#name); }
SHAPEFUZZ_REFUSE(hipEventElapsedTime)
SHAPEFUZZ_REFUSE(hipFreeAsync)
SHAPEFUZZ_REFUSE(hipGetLastError)
SHAPEFUZZ_REFUSE(hipGraphAddEmptyNode)
SHAPEFUZZ_REFUSE(hipGraphAddEventRecordNode)
SHAPEFUZZ_REFUSE(hipGraphAddKernelNode)
SHAPEFUZZ_REFUSE(hipGraphAddMemsetNode)
SHAPEFUZZ_REFUSE(hipGraphCreate)
SHAPEFUZZ_REFUSE(hipGraphDestroy)
SHAPEFUZZ_REFUSE(hipGraphExecDestroy)
SHAPEFUZZ_REFUSE(hipGraphInstantiate)
SHAPEFUZZ_REFUSE(hipGraphLaunch)
SHAPEFUZZ_REFUSE(hipLaunchHostFunc)
SHAPEFUZZ_REFUSE(hipLaunchKernel)
SHAPEFUZZ_REFUSE(hipMallocAsync)
SHAPEFUZZ_REFUSE(hipMallocFromPoolAsync)
SHAPEFUZZ_REFUSE(hipMallocManaged)
SHAPEFUZZ_REFUSE(hipMemPoolCreate)
SHAPEFUZZ_REFUSE(hipMemPoolDestroy)
SHAPEFUZZ_REFUSE(hipMemPoolGetAttribute)
SHAPEFUZZ_REFUSE(hipMemPoolSetAttribute)
SHAPEFUZZ_REFUSE(hipMemPoolTrimTo)
SHAPEFUZZ_REFUSE(hipMemPrefetchAsync)
SHAPEFUZZ_REFUSE(hipModuleGetGlobal)
