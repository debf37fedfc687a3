// The devices, and which of them each thread is on.

#include "device/emulator/dispatch.h"
#include "device/emulator/hip/runtime.h"

using namespace shapefuzz;
using namespace shapefuzz::emulator;

/// A device has only its primary context.
struct ihipCtx_t { // NOLINT(readability-identifier-naming): HIP's name
};

static ihipCtx_t devices[kAllChips.size()];
static thread_local hipCtx_t current = devices;
static thread_local std::vector<hipCtx_t> suspended;

static Chip chipOf(hipCtx_t device) { return kAllChips[device - devices]; }

Chip shapefuzz::emulator::currentChip() { return chipOf(current); }

/// Calls `body` with the device, if there is one of this number.
static hipError_t withDevice(int ordinal,
                             llvm::function_ref<void(hipCtx_t)> body) {
  if (ordinal < 0 || ordinal >= std::ssize(devices))
    return hipErrorInvalidDevice;
  body(&devices[ordinal]);
  return hipSuccess;
}

hipError_t hipInit(unsigned /*flags*/) { return hipSuccess; }

hipError_t hipGetDeviceCount(int *count) {
  *count = std::ssize(devices);
  return hipSuccess;
}

hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) {
  return withDevice(ordinal, [&](hipCtx_t) { *device = ordinal; });
}

hipError_t hipSetDevice(int ordinal) {
  return withDevice(ordinal, [](hipCtx_t device) { current = device; });
}

static hipError_t describeDevice(auto *properties, int ordinal) {
  return withDevice(ordinal, [&](hipCtx_t device) {
    *properties = {};
    llvm::copy(emulatorName, properties->name);
    llvm::copy(toString(chipOf(device)), properties->gcnArchName);
    properties->warpSize = waveSize(chipOf(device));
  });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int ordinal) {
  return describeDevice(properties, ordinal);
}

// From ROCm 6 on, a macro gives that another name and layout. IREE still asks
// for the plain name, with the first layout.
#ifdef hipGetDeviceProperties
#undef hipGetDeviceProperties
#include <hip/hip_deprecated.h>
extern "C" [[gnu::visibility("default")]] hipError_t
hipGetDeviceProperties(hipDeviceProp_tR0000 *properties, int ordinal);
hipError_t hipGetDeviceProperties(hipDeviceProp_tR0000 *properties,
                                  int ordinal) {
  return describeDevice(properties, ordinal);
}
#endif

hipError_t hipDeviceGetName(char *name, int capacity, hipDevice_t ordinal) {
  return withDevice(ordinal, [&](hipCtx_t) {
    std::snprintf(name, capacity, "%s", std::string(emulatorName).c_str());
  });
}

hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t ordinal) {
  return withDevice(ordinal, [&](hipCtx_t device) {
    *uuid = {};
    llvm::copy(toString(chipOf(device)), uuid->bytes);
  });
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute,
                                 int ordinal) {
  auto answer = [&](int given) {
    return withDevice(ordinal, [&](hipCtx_t) { *value = given; });
  };
  switch (attribute) {
  case hipDeviceAttributeMaxBlockDimX:
  case hipDeviceAttributeMaxBlockDimY:
  case hipDeviceAttributeMaxBlockDimZ:
    return answer(largestWorkgroup);
  case hipDeviceAttributeMaxSharedMemoryPerBlock:
    return withDevice(ordinal, [&](hipCtx_t device) {
      *value = static_cast<int>(sharedCapacity(chipOf(device)));
    });
  case hipDeviceAttributeConcurrentManagedAccess:
  case hipDeviceAttributeMemoryPoolsSupported:
    return answer(0);
  default:
    return refuse("device attribute " + llvm::Twine(attribute));
  }
}

hipError_t hipDeviceCanAccessPeer(int *can, int ordinal, int peer) {
  return withDevice(peer, [&](hipCtx_t) { *can = ordinal != peer; });
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  return withDevice(peer, [](hipCtx_t) {});
}

hipError_t hipDevicePrimaryCtxRetain(hipCtx_t *context, hipDevice_t ordinal) {
  return withDevice(ordinal, [&](hipCtx_t device) { *context = device; });
}

hipError_t hipDevicePrimaryCtxRelease(hipDevice_t ordinal) {
  return withDevice(ordinal, [](hipCtx_t) {});
}

hipError_t hipCtxGetCurrent(hipCtx_t *context) {
  *context = current;
  return hipSuccess;
}

hipError_t hipCtxSetCurrent(hipCtx_t context) {
  current = context ? context : devices;
  return hipSuccess;
}

hipError_t hipCtxPushCurrent(hipCtx_t context) {
  if (!context)
    return hipErrorInvalidContext;
  suspended.push_back(std::exchange(current, context));
  return hipSuccess;
}

hipError_t hipCtxPopCurrent(hipCtx_t *context) {
  if (suspended.empty())
    return hipErrorInvalidContext;
  if (context)
    *context = current;
  current = suspended.back();
  suspended.pop_back();
  return hipSuccess;
}
