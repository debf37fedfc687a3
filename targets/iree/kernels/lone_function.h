#pragma once

// A function of a lit test may be a kernel, or any piece of one: it has
// bindings or ids, and nothing says how it is called. Each takes text in
// generic form.

#include "targets/iree/kernels/interface.h"
#include "targets/iree/kernels/thread_values.h"

namespace shapefuzz::iree {

/// What is made up for a function's first form, and holds for the later ones.
struct Surroundings {
  KernelInterface interface;
  bool isKernel = false;
  /// Each is empty unless the first form asks for such an id.
  Shape workgroups;
  Shape threads;
  /// One thread stands for all, with ids that follow from arguments.
  bool runsOneThread = false;
  /// The values of the arguments that give a binding its place or its size.
  std::map<unsigned, int64_t> boundArguments;
  /// The arguments that a `gpu.warp_execute_on_lane_0` takes for a lane's id.
  std::set<unsigned> laneArguments;
  VectorLayouts layouts;
  /// Zero leaves it to the function.
  int64_t waveSize = 0;
};

/// Whether it asks for an id, or picks one lane, outside any launch.
bool needsThreads(mlir::func::FuncOp function);

/// `text` is the whole part. An empty one stands for a function that needs
/// nothing made up.
llvm::Expected<Surroundings> surroundingsOf(llvm::StringRef text,
                                            mlir::MLIRContext &context,
                                            llvm::StringRef function);

/// Its bindings come after its own arguments. All threads run a function
/// without results, if it says how many there are or they meet. Otherwise one
/// does, whose ids follow from more arguments.
llvm::Expected<Program> readLoneFunction(llvm::StringRef text,
                                         mlir::MLIRContext &context,
                                         const Surroundings &surroundings);

} // namespace shapefuzz::iree
