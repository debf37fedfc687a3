// MLIR keeps types, attributes and affine expressions in arenas that come from
// this operator. A new mlir-opt process finds them zeroed by the kernel, while
// a worker would find what its parent left there. Zeroing them gives a pass
// that reads a field it never wrote the verdict that the stock tool shows,
// whatever ran before.

#include "llvm/Support/Compiler.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

// AddressSanitizer refuses to delete what its own operator did not allocate.
#if !LLVM_ADDRESS_SANITIZER_BUILD
void *operator new(size_t size, std::align_val_t alignment,
                   const std::nothrow_t & /*tag*/) noexcept {
  void *memory = nullptr;
  if (posix_memalign(&memory,
                     std::max(static_cast<size_t>(alignment), sizeof memory),
                     size) != 0)
    return nullptr;
  return std::memset(memory, 0, size);
}
#endif
