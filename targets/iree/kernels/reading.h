#pragma once

// Each takes text in MLIR's generic form, and fails with `unsupported` for what
// it cannot read.

#include "targets/iree/kernels/interface.h"
#include "targets/iree/parameters.h"

namespace shapefuzz::iree {

using ConstantChooser = llvm::function_ref<Shape(mlir::func::FuncOp)>;

/// How the executable's function of that name is called with the constants that
/// `choose` gives for it.
llvm::Expected<KernelInterface> readInterface(llvm::StringRef executable,
                                              mlir::MLIRContext &context,
                                              llvm::StringRef function,
                                              ConstantChooser choose);

/// A program that does what all workgroups of that call do, at any point of
/// code generation before the LLVM dialect.
llvm::Expected<Program> readKernel(llvm::StringRef executable,
                                   mlir::MLIRContext &context,
                                   const KernelInterface &interface);

/// The workgroups and threads that an executable in the LLVM dialect asks for.
llvm::Expected<std::pair<Extent, Extent>>
readGrid(llvm::StringRef executable, mlir::MLIRContext &context,
         const KernelInterface &interface);

/// A module whose buffers are allocated, without its executables. It needs
/// EvaluationOptions::dispatcher.
llvm::Expected<Program> readHostProgram(llvm::StringRef module,
                                        const Parameters &parameters,
                                        mlir::MLIRContext &context);

} // namespace shapefuzz::iree
