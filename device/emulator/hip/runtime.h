#pragma once

// What the HIP functions in this folder share. There is one device for each
// chip, and they share their memory. Every call is synchronous, and may come
// from any thread.

#include "core/chip.h"
#include "device/emulator/global_memory.h"

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop

namespace shapefuzz::emulator {

/// The chip of this thread's device.
Chip currentChip();

/// Runs `body` alone, and publishes its failure. `refusal` is the status for a
/// request that cannot be met.
hipError_t guarded(hipError_t refusal, llvm::function_ref<llvm::Error()> body);
/// Only for a guarded body.
GlobalMemory &memory();
/// Without a file to write to, the diagnoses go to standard error.
void publish(llvm::ArrayRef<Diagnosis> diagnoses);

inline llvm::Error invalid(const llvm::Twine &message) {
  return failure(DiagnosisKind::InvalidRequest, message);
}
/// Publishes that `what` is not implemented.
hipError_t refuse(const llvm::Twine &what);

} // namespace shapefuzz::emulator
