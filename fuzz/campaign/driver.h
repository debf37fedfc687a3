#pragma once

#include "fuzz/workers/case_runner.h"

namespace shapefuzz {

/// The life of a driver process: libFuzzer makes byte strings, and a fork
/// server runs them through `runner`. Each message from `supervisor` allows one
/// case, and is answered with an encoded FuzzedCase. It does not return.
void runDriver(CaseRunner &runner, uint64_t seed, Channel supervisor);

} // namespace shapefuzz
