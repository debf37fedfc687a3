#pragma once

#include "core/target.h"

namespace shapefuzz {

/// A program that takes mlir-opt's flags, of any MLIR version, driven through
/// text. `tool` is a path, or a name on PATH. What either side cannot parse is
/// `unsupported`.
llvm::Expected<std::unique_ptr<Target>> createOptTarget(llvm::StringRef tool);

} // namespace shapefuzz
