#pragma once

// Before IREE distributes a kernel, its workgroups and threads are iterations
// of `scf.forall` loops. Afterwards it is the code of one thread, and in
// between a mix of the two. These make a program that means the same run from
// the host.

#include "core/program.h"
#include "core/target.h"
#include "core/tensor.h"

namespace shapefuzz::iree {

/// x, y and z; each is empty where the IR does not say yet.
struct LaunchSizes {
  Shape workgroups;
  Shape threads;
  /// The code is one thread's, even if it asks for no id.
  bool isDistributed = false;
  /// The same for one workgroup.
  bool hasOtherWorkgroups = false;
};

/// Marks the loops over workgroups, whose mapping is IREE's own.
void markWorkgroupLoops(mlir::func::FuncOp kernel);

/// Spells out which tensors the iterations of thread loops share.
llvm::Error shareAmongThreads(mlir::func::FuncOp kernel);

/// Gives each workgroup its own memory, and puts code that asks for an id into
/// a `gpu.launch`.
llvm::Error launchThreads(mlir::func::FuncOp kernel, const LaunchSizes &sizes,
                          LaneOrder order);

} // namespace shapefuzz::iree
