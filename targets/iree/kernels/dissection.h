#pragma once

#include "targets/iree/parameters.h"
#include "targets/iree/release.h"

namespace shapefuzz::iree {

/// Target::dissect. `program` is the text that IREE is given, and `inputs` is
/// null if that holds only kernels.
///
/// The program is compiled up to the sources of its executables, and then each
/// of those by itself: with the whole module in every dump, a model would print
/// gigabytes.
Dissection dissect(Release &release, mlir::MLIRContext &context,
                   const CompileJob &job, llvm::StringRef program,
                   const Parameters &parameters, const Inputs *inputs);

/// Target::findLargeCalls.
llvm::Expected<std::vector<LargeCall>>
findLargeCalls(Release &release, mlir::MLIRContext &context,
               const CompileJob &job, llvm::StringRef program);

} // namespace shapefuzz::iree
