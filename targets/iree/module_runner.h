#pragma once

#include "core/target.h"
#include "device/hip_environment.h"
#include "targets/iree/parameters.h"

namespace shapefuzz::iree {

/// Runs modules with iree-run-module on one device.
struct ModuleRunner {
  std::string tool;
  /// Nothing for the host.
  std::optional<DeviceLocation> gpu;
  /// Before 3.9 the runtime's registers are misaligned, and it dies where it
  /// releases an argument that the module never reads (iree-org/iree#22555).
  /// A run that dies is then tried again with null for such arguments.
  bool withholdsUnreadArguments = false;
  /// Those of the module.
  std::shared_ptr<const Parameters> parameters;
  std::vector<std::string> parameterFlags;
  std::vector<KernelBindings> bindings;

  /// The tool, and the flags that choose the device.
  std::vector<std::string> command() const;

  /// Executable::call.
  llvm::Expected<std::vector<ModuleResult>>
  run(llvm::StringRef module, mlir::func::FuncOp function, const Inputs &inputs,
      std::chrono::seconds limit) const;
};

} // namespace shapefuzz::iree
