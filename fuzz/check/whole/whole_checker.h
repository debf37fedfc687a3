#pragma once

#include "fuzz/check/checker.h"

namespace shapefuzz {

/// checkCase for a case that has a Configuration. The compiler and its runtime
/// run in children, so the caller survives them.
Outcome checkWholeCompile(const Workbench &bench, const Case &tested,
                          const CheckOptions &options);

} // namespace shapefuzz
