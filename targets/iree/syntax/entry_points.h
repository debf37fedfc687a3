#pragma once

// Makes the functions of a module in generic form fit for `iree-run-module`.

#include "llvm/ADT/StringRef.h"

#include <string>

namespace shapefuzz {

enum class Checks { Keep, Remove };

/// Has each test function return what its
/// `check.expect_*` ops look at. IREE's wheels have no runner for those ops. A
/// test function has no result, and all its checks in its one block.
std::string returnCheckedValues(llvm::StringRef module, Checks checks);

/// Says of each function whose last arguments are two fences that the runtime
/// is to supply them.
std::string markFencedFunctions(llvm::StringRef module);

} // namespace shapefuzz
