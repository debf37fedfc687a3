#pragma once

#include "core/case.h"
#include "core/program.h"

namespace shapefuzz {

/// Whether `match` is a `transform.structured.match` that picks `op`, by an
/// attribute or by its name.
bool picks(mlir::Operation *match, mlir::Operation *op);

inline constexpr const char *kAboveVectorSize =
    "an extent is above the size that the schedule vectorizes it with";

/// `transform.structured.vectorize` takes the schedule's word that no dynamic
/// extent is above its vector size, and else computes a wrong result by right.
/// Whether one of the case's runs breaks that word, for an op that the schedule
/// matches directly. `program` is the case's program, parsed.
bool exceedsVectorSizes(const Case &tested, mlir::ModuleOp program);

} // namespace shapefuzz
