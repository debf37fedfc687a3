#pragma once

#include "core/target.h"

namespace shapefuzz {

inline constexpr auto kDeviceChoices = {DeviceChoice::Auto, DeviceChoice::Hip,
                                        DeviceChoice::Emulator};

/// The spellings of `--device`.
llvm::StringRef toString(DeviceChoice choice);

struct TargetOptions;

/// One value of `--target`.
struct TargetKind {
  llvm::StringLiteral name;
  /// Opens the device if the target has one, so call it where kernels will run.
  llvm::Expected<std::unique_ptr<Target>> (*create)(const TargetOptions &,
                                                    mlir::MLIRContext &);
  /// It takes `--device`, and its code is for `--chip`.
  bool runsKernels = false;
  /// It is the program that `--tool` names.
  bool takesTool = false;
  /// It has a pipeline of its own, and takes `--iree`, `--iree-flag`,
  /// `--lowering`, `--parameters` and `--chip cpu`.
  bool takesConfiguration = false;
  /// If it takes `--plant`: the pass that a fault is in, or nothing for a name
  /// that is no fault's.
  llvm::StringRef (*passOfFault)(llvm::StringRef name) = nullptr;
  /// Raise it when the blame of its findings gets finer, so that those from
  /// before are still known.
  uint64_t blameRevision = 1;

  /// Whether the compiler is the linked MLIR, and no other program.
  bool isLinked() const { return !takesTool && !takesConfiguration; }
};

inline llvm::StringRef toString(const TargetKind *kind) { return kind->name; }

/// What registerTargets has added. The first is the default.
std::vector<const TargetKind *> &targetKinds();

/// The user's choice of the compiler under test.
struct TargetOptions {
  const TargetKind *kind = nullptr;
  /// Without it, the first chip, or each in turn where cases have a
  /// configuration.
  std::optional<Backend> backend;
  DeviceChoice device = DeviceChoice::Auto;
  /// Only this one of the target's pipelines; empty for all.
  std::string pipeline;
  /// Only this schedule.
  std::optional<Schedule> passes;
  std::string tool;
  /// For each run of the tool, or of `iree-opt`. They name no pass.
  std::vector<std::string> toolFlags;
  /// The names of planted faults.
  std::vector<std::string> faults;
  /// The folder of `iree-compile`; empty for the one on PATH.
  std::string iree;
  std::vector<std::string> ireeFlags;
  std::optional<Lowering> lowering;
  /// Archives of named parameters, each as "FILE" or "SCOPE=FILE".
  std::vector<std::string> parameters;
  /// Which of several GPUs of one chip to take, counted round.
  unsigned slot = 0;

  Chip chip() const {
    return backend.value_or(Backend()).chip.value_or(Chip{});
  }
};

/// Whether some target has a fault of that name.
bool isPlantable(llvm::StringRef fault);

/// The first kind that has the property, as in `&TargetKind::takesTool`.
const TargetKind *findTargetKind(bool TargetKind::*property);

/// What the target accepts, cut down to `pipeline` or `passes`. Fails if the
/// target does not know them.
llvm::Expected<CaseSpace> chooseCaseSpace(Target &target,
                                          const CaseSpace &space,
                                          const TargetOptions &options);

/// The command-line words that choose the same compiler and device.
std::vector<std::string> flagsFor(const TargetOptions &options);

/// The reverse of flagsFor.
llvm::Expected<TargetOptions> parseFlags(llvm::ArrayRef<std::string> flags);

} // namespace shapefuzz
