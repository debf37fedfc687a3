#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shapefuzz {

/// HIP has no channel for diagnoses. The emulator appends each, as one line of
/// JSON, to the file that this environment variable names.
inline constexpr const char *diagnosisFileVariable =
    "SHAPEFUZZ_EMULATOR_DIAGNOSES";

/// The name that the emulator gives each of its devices.
inline constexpr std::string_view emulatorName = "shapefuzz emulator";

enum class DiagnosisKind {
  MemoryFault,
  Race,
  Hang,
  /// Uninitialised data reached an address or a branch.
  UninitialisedUse,
  /// A download held uninitialised bytes. The call itself succeeds.
  UninitialisedDownload,
  Trap,
  Unsupported,
  /// A malformed code object, or a launch that does not fit its kernel.
  InvalidRequest,
};

/// Says which copy to the host, and where in it, to someone who did not make
/// it.
struct DownloadPart {
  /// `hashDownload` of all that was copied.
  uint64_t hash = 0;
  uint64_t begin = 0;
};
uint64_t hashDownload(llvm::ArrayRef<uint8_t> bytes);

struct Diagnosis {
  DiagnosisKind kind = DiagnosisKind::InvalidRequest;
  /// Complete by itself: it repeats the fields below.
  std::string message;
  std::string instruction;
  std::optional<uint64_t> lane;
  std::optional<uint64_t> address;
  /// How many bytes from `address` an UninitialisedDownload covers.
  std::optional<uint64_t> bytes;
  std::optional<DownloadPart> download;
};

std::string toJsonLine(const Diagnosis &diagnosis);
std::optional<Diagnosis> parseDiagnosis(std::string_view line);

} // namespace shapefuzz
