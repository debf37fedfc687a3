#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <string>

namespace shapefuzz {

/// Runs jobs 0 to `count` - 1, each in a child of its own and `atOnce` at a
/// time. `take` gets what each gives, or how its child died, in their order.
/// Its first failure ends them all.
llvm::Error runInChildren(
    size_t count, unsigned atOnce, llvm::function_ref<std::string(size_t)> job,
    llvm::function_ref<llvm::Error(size_t, llvm::Expected<std::string>)> take);

} // namespace shapefuzz
