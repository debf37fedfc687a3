#pragma once

// IREE verifies little of a lowering configuration, and miscompiles invalid
// ones without a word. So these rules make the forms that its heuristics make,
// with other numbers, and each names the function of IREE that it follows. Only
// `col_major` under TileAndFuse rests on a test of IREE's instead:
// distribute_inner_tiled_to_lanes.mlir.

#include "core/lowering.h"
#include "core/tensor.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace shapefuzz::iree {

/// The one op of a kernel that IREE's heuristics have configured.
struct RootOp {
  mlir::linalg::LinalgOp op;
  /// What they chose, as printed.
  llvm::StringRef config;
  llvm::StringRef translation;
  /// The printed target of the kernel.
  llvm::StringRef target;
};

struct KernelConfig {
  /// "TileAndFuse" or "VectorDistribute".
  llvm::StringRef pipeline;
  int64_t threads = 0;
  int64_t subgroupSize = 0;
  /// Of the `lowering_config` and of the `pipeline_options`: "key = value".
  std::vector<std::string> entries;
  std::vector<std::string> options;
};

/// The valid configuration that is nearest to `wishes`; nothing where the rules
/// know none.
std::optional<KernelConfig> fitLowering(const RootOp &root,
                                        const Lowering &wishes);

} // namespace shapefuzz::iree
