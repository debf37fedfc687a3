// Streams and events. Work is done by the time that it is queued, so they need
// no state, and there is never anything to wait for.

#include "device/emulator/hip/runtime.h"

// NOLINTBEGIN(readability-identifier-naming): HIP's names
struct ihipStream_t {};
struct ihipEvent_t {};
// NOLINTEND(readability-identifier-naming)

hipError_t hipDeviceSynchronize() { return hipSuccess; }

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned /*flags*/) {
  *stream = new ihipStream_t;
  return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  delete stream;
  return hipSuccess;
}

hipError_t hipStreamSynchronize(hipStream_t) { return hipSuccess; }

hipError_t hipStreamWaitEvent(hipStream_t, hipEvent_t, unsigned /*flags*/) {
  return hipSuccess;
}

hipError_t hipEventCreate(hipEvent_t *event) {
  *event = new ihipEvent_t;
  return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned /*flags*/) {
  return hipEventCreate(event);
}

hipError_t hipEventDestroy(hipEvent_t event) {
  delete event;
  return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t, hipStream_t) { return hipSuccess; }
hipError_t hipEventQuery(hipEvent_t) { return hipSuccess; }
hipError_t hipEventSynchronize(hipEvent_t) { return hipSuccess; }
