#pragma once

#include "fuzz/check/checker.h"

namespace shapefuzz {

/// Checks a case whose program is or becomes one that only the target can
/// parse. Each pass works on text. It finds crashes, hangs and invalid IR in
/// any dialect, and wrong results where the interpreter knows the ops.
Outcome checkAsText(const Workbench &bench, const Case &tested);

} // namespace shapefuzz
