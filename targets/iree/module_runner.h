#pragma once

#include "core/whole_compiler.h"
#include "device/hip_environment.h"

namespace shapefuzz::iree {

/// Runs modules with iree-run-module on one device.
struct ModuleRunner {
  std::string tool;
  /// Nothing for the host.
  std::optional<DeviceLocation> gpu;

  /// The tool, and the flags that choose the device.
  std::vector<std::string> command() const;

  /// WholeCompiler::run.
  llvm::Expected<std::vector<ModuleResult>>
  run(llvm::StringRef module, mlir::func::FuncOp function, const Inputs &inputs,
      std::chrono::seconds limit) const;
};

} // namespace shapefuzz::iree
