#pragma once

// Runs programs as testers without an interpreter do: one mlir-opt process
// transforms and lowers, and one mlir-runner process runs and prints.

#include "core/program.h"
#include "core/tensor.h"

namespace shapefuzz {

/// Whether the function takes and gives only ranked tensors.
bool hasOnlyTensors(mlir::func::FuncOp function);

/// A function `@name`, which calls `function` on `inputs`. For each result it
/// prints the sizes and then the bits of the elements, one number to a line.
/// `function` must have only tensors.
std::string callerCode(llvm::StringRef name, mlir::func::FuncOp function,
                       const Inputs &inputs);

/// Runs the passes that `flags` name on `text`, lowers it for the host, and
/// gives what its function `entry` prints. `llvmBin` is the folder of the
/// tools. Fails with "TOOL failed: " and the tool's first complaint.
llvm::Expected<std::string> lowerAndRun(llvm::StringRef llvmBin,
                                        llvm::StringRef text,
                                        llvm::StringRef entry,
                                        llvm::ArrayRef<std::string> flags,
                                        std::chrono::seconds limit);

} // namespace shapefuzz
