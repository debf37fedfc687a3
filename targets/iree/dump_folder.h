#pragma once

#include "targets/iree/compiler_library.h"

namespace shapefuzz::iree {

/// Invokes the compiler with `--mlir-print-ir-*` flags that print much. Its
/// standard error has no buffer, and writing there takes twice as long as the
/// passes, so the dumps go through a temporary folder into the result's log.
InvocationResult invokeWithManyDumps(const CompilerLibrary &library,
                                     Invocation invocation);

} // namespace shapefuzz::iree
