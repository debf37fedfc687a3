#pragma once

#include "check/case_runner.h"

namespace shapefuzz {

/// For a pattern that fails in one of our own passes: the same program under a
/// stock `transform.apply_patterns` op in which that pattern fails alike.
std::optional<Report> findStockTransform(CaseRunner &runner,
                                         mlir::MLIRContext &context,
                                         const Report &finding);

} // namespace shapefuzz
