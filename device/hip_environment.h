#pragma once

#include "core/memory_file.h"
#include "device/diagnosis.h"
#include "device/hip_device.h"

namespace shapefuzz {

/// A device, as a HIP program is told of it.
struct DeviceLocation {
  /// The HIP library, as `dlopen` takes it.
  std::string library;
  /// The device's number in that library.
  int ordinal = 0;
  /// As `KernelLauncher::name` gives it.
  std::string name;
  bool isEmulator = false;
};

/// The device that `openDevice` would open, with the same errors. Unless
/// `choice` is the emulator, this loads the real HIP runtime if there is one.
llvm::Expected<DeviceLocation> findDevice(DeviceChoice choice, Chip chip,
                                          unsigned slot = 0);
/// DeviceLocation::name of the emulator's device.
std::string emulatorNameFor(Chip chip);

/// The VerdictError for a diagnosis.
llvm::Error toError(const Diagnosis &diagnosis);
/// For an UninitialisedDownload.
UninitialisedRange toRange(const Diagnosis &diagnosis);

/// Receives the emulator's diagnoses, from this process or from one run of
/// another program. On a GPU it hears nothing.
class EmulatorListener {
public:
  /// The value of `diagnosisFileVariable` for this process.
  std::string path() const { return file.path(); }
  /// All that has come since the last call.
  llvm::Expected<std::vector<Diagnosis>> take();

  /// "NAME=value", for the environment of a child of this process.
  std::string environmentEntry() const;

  /// The first diagnosis that failed a HIP call, as a VerdictError. Ask before
  /// looking at how the program ended: after such a call it may do anything.
  llvm::Error failure() const;

  /// For each of the program's `results`, the bytes in it that came from
  /// uninitialised memory. A result must be the whole of one copy to the host,
  /// and is recognised by its contents.
  llvm::Expected<std::vector<std::vector<UninitialisedRange>>>
  uninitialisedIn(llvm::ArrayRef<llvm::StringRef> results) const;

private:
  llvm::Expected<std::vector<Diagnosis>> read() const;

  MemoryFile file;
};

} // namespace shapefuzz
