#pragma once

#include "core/program.h"

namespace shapefuzz::iree {

/// Replaces each `inner_tiled` op, or `multi_mma` as it was called: by a
/// contraction if it has whole tiles, and by AMD's matrix instructions if it
/// has one lane's part of them. So no layout of IREE's is taken on trust.
llvm::Error replaceInnerTiledOps(mlir::func::FuncOp kernel);

} // namespace shapefuzz::iree
