// Allocating, copying and filling memory.

#include "device/emulator/hip/runtime.h"

#include "llvm/Support/FormatVariadic.h"

#include "llvm/Support/MathExtras.h"

using namespace shapefuzz;
using namespace shapefuzz::emulator;

static uint64_t toAddress(const void *pointer) {
  return std::bit_cast<uint64_t>(pointer);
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
    if (pointer && !memory().release(toAddress(pointer)))
      return invalid(llvm::formatv("no allocation starts at {0}", pointer));
    return llvm::Error::success();
  });
}

hipError_t hipHostRegister(void *pointer, size_t size, unsigned /*flags*/) {
  return guarded(hipErrorOutOfMemory, [&] {
    return memory().map({static_cast<uint8_t *>(pointer), size});
  });
}

hipError_t hipHostGetDevicePointer(void **device, void *pointer,
                                   unsigned /*flags*/) {
  return guarded(hipErrorInvalidValue, [&]() -> llvm::Error {
    std::optional<uint64_t> address = memory().findMapped(pointer);
    if (!address)
      return invalid(llvm::formatv("{0} is in no registered memory", pointer));
    *device = std::bit_cast<void *>(*address);
    return llvm::Error::success();
  });
}

hipError_t hipHostUnregister(void *pointer) {
  void *device = nullptr;
  hipError_t status = hipHostGetDevicePointer(&device, pointer, 0);
  return status == hipSuccess ? hipFree(device) : status;
}

hipError_t hipHostMalloc(void **pointer, size_t size, unsigned flags) {
  // Callers count on the alignment of a page.
  constexpr size_t page = 4096;
  *pointer = std::aligned_alloc(page, llvm::alignTo(size + 1, page));
  hipError_t status =
      *pointer ? hipHostRegister(*pointer, size, flags) : hipErrorOutOfMemory;
  if (status != hipSuccess)
    std::free(std::exchange(*pointer, nullptr));
  return status;
}

hipError_t hipHostFree(void *pointer) {
  hipError_t status = pointer ? hipHostUnregister(pointer) : hipSuccess;
  if (status == hipSuccess)
    std::free(pointer);
  return status;
}

hipError_t hipMemcpy(void *to, const void *from, size_t size,
                     hipMemcpyKind kind) {
  return guarded(hipErrorInvalidValue, [&]() -> llvm::Error {
    if (size == 0)
      return llvm::Error::success();
    if (kind == hipMemcpyHostToDevice)
      return memory().upload(toAddress(to),
                             {static_cast<const uint8_t *>(from), size});
    if (kind != hipMemcpyDeviceToHost && kind != hipMemcpyDeviceToDevice)
      return failure(DiagnosisKind::Unsupported,
                     "the emulator copies only to, from or on a device");
    auto uninitialised =
        kind == hipMemcpyDeviceToHost
            ? memory().download(toAddress(from),
                                {static_cast<uint8_t *>(to), size})
            : memory().copy(toAddress(to), toAddress(from), size);
    if (!uninitialised)
      return uninitialised.takeError();
    publish(*uninitialised);
    return llvm::Error::success();
  });
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t size,
                          hipMemcpyKind kind, hipStream_t) {
  return hipMemcpy(to, from, size, kind);
}

#if HIP_VERSION_MAJOR >= 7
using HostSource = const void *;
#else
using HostSource = void *;
#endif

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, HostSource from, size_t size,
                              hipStream_t) {
  return hipMemcpy(to, from, size, hipMemcpyHostToDevice);
}

template <typename Element>
static hipError_t fill(void *to, Element value, size_t count) {
  return guarded(hipErrorInvalidValue, [&] {
    auto pattern = std::bit_cast<std::array<uint8_t, sizeof(Element)>>(value);
    return memory().fill(toAddress(to), pattern, count);
  });
}

hipError_t hipMemset(void *to, int value, size_t size) {
  return fill<uint8_t>(to, value, size);
}

hipError_t hipMemsetAsync(void *to, int value, size_t size, hipStream_t) {
  return hipMemset(to, value, size);
}

hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value,
                            size_t count, hipStream_t) {
  return fill(to, value, count);
}

hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value,
                             size_t count, hipStream_t) {
  return fill(to, value, count);
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count,
                             hipStream_t) {
  return fill(to, value, count);
}
