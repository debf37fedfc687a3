#include "check/run_limit.h"

#include <algorithm>

namespace shapefuzz {

size_t findRunnableBefore(size_t first, size_t tooLong, bool isExact,
                          llvm::function_ref<bool(size_t)> isTooLong) {
  size_t runnable = tooLong;
  size_t stride = 1;
  do {
    tooLong = runnable;
    stride *= 4;
    runnable -= std::min(stride, runnable - first);
  } while (runnable > first && isTooLong(runnable));
  while (isExact && runnable + 1 < tooLong) {
    size_t middle = (runnable + tooLong) / 2;
    (isTooLong(middle) ? tooLong : runnable) = middle;
  }
  return runnable;
}

} // namespace shapefuzz
