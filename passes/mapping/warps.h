#pragma once

#include "mlir/IR/PatternMatch.h"

// Upstream's patterns for `gpu.warp_execute_on_lane_0`, with the shuffles,
// reductions, buffers and barriers that they leave to their user.

namespace shapefuzz {

void populateWarpDistribution(mlir::RewritePatternSet &patterns);
void populateWarpLowering(mlir::RewritePatternSet &patterns);

} // namespace shapefuzz
