#pragma once

#include "core/contents.h"
#include "mlir/IR/PatternMatch.h"

namespace shapefuzz {

/// Upstream patterns that one of our passes applies greedily. Each pass has the
/// option `top-down`.
struct PatternSet {
  llvm::StringLiteral pass;
  llvm::StringLiteral summary;
  Contents needs;
  void (*populate)(mlir::RewritePatternSet &);
};

llvm::ArrayRef<PatternSet> patternSets();

} // namespace shapefuzz
