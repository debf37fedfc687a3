#pragma once

#include "targets/iree/kernels/interface.h"

namespace shapefuzz::iree {

/// Gives `call` its `launch`, of the machine code in `module`. `lengths` has
/// the bytes of each binding.
void addLaunch(LargeCall &call, std::shared_ptr<const std::string> module,
               const KernelInterface &interface,
               llvm::ArrayRef<int64_t> lengths);

} // namespace shapefuzz::iree
