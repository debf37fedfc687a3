#pragma once

// Runs programs as testers without an interpreter do: one mlir-opt process
// transforms and lowers, and one mlir-runner process runs and prints.

#include "core/program.h"

namespace shapefuzz {

/// The tools take more ops after these only without a module around them.
std::string printWithoutModule(mlir::ModuleOp program);

/// Runs the passes that `flags` name on `text`, lowers it for the host, and
/// gives what its function `entry` prints. `llvmBin` is the folder of the
/// tools. Fails with "TOOL failed: " and the tool's first complaint.
llvm::Expected<std::string> lowerAndRun(llvm::StringRef llvmBin,
                                        llvm::StringRef text,
                                        llvm::StringRef entry,
                                        llvm::ArrayRef<std::string> flags,
                                        std::chrono::seconds limit);

} // namespace shapefuzz
