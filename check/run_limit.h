#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstddef>

namespace shapefuzz {

/// A snapshot before `tooLong` that can be run to its end, as `first` can. Each
/// one that cannot takes a minute to tell, and those before it mostly cannot
/// either, so it tries few. If `isExact`, the next one is too long.
size_t findRunnableBefore(size_t first, size_t tooLong, bool isExact,
                          llvm::function_ref<bool(size_t)> isTooLong);

} // namespace shapefuzz
