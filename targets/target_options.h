#pragma once

#include "core/chip.h"
#include "core/target.h"
#include "device/hip_device.h"
#include "passes/faults/planted_faults.h"

namespace shapefuzz {

enum class TargetKind { Gpu, Transforms, Opt, Iree };

inline constexpr auto kTargetKinds = {TargetKind::Gpu, TargetKind::Transforms,
                                      TargetKind::Opt, TargetKind::Iree};
inline constexpr auto kDeviceChoices = {DeviceChoice::Auto, DeviceChoice::Hip,
                                        DeviceChoice::Emulator};

/// The spellings of `--target` and `--device`.
llvm::StringRef toString(TargetKind kind);
llvm::StringRef toString(DeviceChoice choice);

/// The user's choice of the compiler under test.
struct TargetOptions {
  TargetKind kind = TargetKind::Gpu;
  Chip chip = Chip::Gfx942;
  DeviceChoice device = DeviceChoice::Auto;
  /// Only this one of the target's pipelines; empty for all.
  std::string pipeline;
  /// Only this schedule.
  std::optional<Schedule> passes;
  /// The program of `--target opt`.
  std::string tool;
  std::vector<Fault> faults;
  /// The folder of `iree-compile`; empty for the one on PATH.
  std::string iree;
  /// What `--chip` and `--iree-flag` pin on `--target iree`.
  std::optional<Backend> backend;
  std::vector<std::string> ireeFlags;
};

/// Opens the device if the target has one, so call it where kernels will run.
llvm::Expected<std::unique_ptr<Target>>
createTarget(const TargetOptions &options, mlir::MLIRContext &context);

/// What the target accepts, cut down to `pipeline` or `passes`. Fails if the
/// target does not know them.
llvm::Expected<CaseSpace> chooseCaseSpace(Target &target,
                                          const TargetOptions &options);

/// The command-line words that choose the same compiler and device.
std::vector<std::string> flagsFor(const TargetOptions &options);
/// The reverse of flagsFor.
llvm::Expected<TargetOptions> parseFlags(llvm::ArrayRef<std::string> flags);

} // namespace shapefuzz
