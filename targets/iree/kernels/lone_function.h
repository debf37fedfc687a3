#pragma once

// A function of a lit test may be a kernel, or any piece of one: it has
// bindings or ids, and nothing says how it is called. Each takes text in
// generic form.

#include "targets/iree/kernels/interface.h"
#include "targets/iree/kernels/threads.h"

namespace shapefuzz::iree {

/// What is made up for a function's first form, and holds for the later ones.
struct Surroundings {
  KernelInterface interface;
  bool isKernel = false;
  /// Each is empty unless the first form asks for such an id.
  Shape workgroups;
  Shape threads;
};

/// Whether it asks for an id outside any launch.
bool needsThreads(mlir::func::FuncOp function);

/// An empty text stands for a function that needs nothing made up.
llvm::Expected<Surroundings> surroundingsOf(llvm::StringRef text,
                                            mlir::MLIRContext &context,
                                            llvm::StringRef function);

/// Its bindings come after its own arguments. All threads run a function
/// without results. One that has results is run by one thread, whose ids follow
/// from six more arguments.
llvm::Expected<Program> readLoneFunction(llvm::StringRef text,
                                         mlir::MLIRContext &context,
                                         const Surroundings &surroundings);

} // namespace shapefuzz::iree
