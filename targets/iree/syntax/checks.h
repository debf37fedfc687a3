#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace shapefuzz {

enum class Checks { Keep, Remove };

/// Has each test function of a module in generic form return what its
/// `check.expect_*` ops look at. IREE's wheels have no runner for those ops. A
/// test function has no result, and all its checks in its one block.
std::string returnCheckedValues(llvm::StringRef module, Checks checks);

} // namespace shapefuzz
