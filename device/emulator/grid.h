#pragma once

#include "device/emulator/dispatch.h"
#include "device/emulator/wave.h"

namespace shapefuzz::emulator {

/// Runs the workgroups of a launch, as often as it is asked to.
class Grid {
public:
  /// `launchData` holds what launchDataOf gave.
  Grid(Launch &launch, const Dispatch &dispatch,
       const GlobalMemory::Owned &launchData)
      : launch(launch), dispatch(dispatch), launchData(launchData) {}

  /// Runs each workgroup once, in the launch's Order. Stops at the first
  /// diagnosis.
  llvm::Error run();

  /// Of the latest run.
  uint64_t steps = 0;

private:
  llvm::Error addWorkgroup();
  /// The id of the workgroup that runs after `number` others.
  std::array<uint32_t, 3> idOf(uint64_t number) const;
  uint64_t size() const;

  Launch &launch;
  const Dispatch &dispatch;
  const GlobalMemory::Owned &launchData;
  /// The places in which workgroups run. Only an interleaved run has several.
  std::deque<Workgroup> residents;
};

} // namespace shapefuzz::emulator
