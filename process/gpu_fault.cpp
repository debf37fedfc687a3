#include "process/gpu_fault.h"

#include "llvm/ADT/StringExtras.h"

namespace shapefuzz {

/// A trap counts as a wrong result, as it does on the emulator.
static constexpr std::pair<llvm::StringLiteral, Verdict> kSigns[] = {
    {"Memory access fault", Verdict::MemoryFault},
    {"HSA_STATUS_ERROR_MEMORY_FAULT", Verdict::MemoryFault},
    {"HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION", Verdict::MemoryFault},
    {"hipErrorIllegalAddress", Verdict::MemoryFault},
    {"an illegal memory access", Verdict::MemoryFault},
    {"HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION", Verdict::WrongResult},
    {"HSA_STATUS_ERROR_EXCEPTION", Verdict::WrongResult},
    {"hipErrorLaunchFailure", Verdict::WrongResult},
    {"hipErrorAssert", Verdict::WrongResult},
    {"hipErrorLaunchTimeOut", Verdict::Hang},
    {"GPU Hang", Verdict::Hang}};

std::optional<VerdictError> findGpuFault(llvm::StringRef printed) {
  for (llvm::StringRef line : llvm::split(printed, '\n'))
    for (auto [sign, verdict] : kSigns)
      if (line.contains(sign))
        return VerdictError(verdict, line.trim().str());
  return std::nullopt;
}

} // namespace shapefuzz
