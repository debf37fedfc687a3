#pragma once

#include "core/case_space.h"

namespace shapefuzz::iree {

/// The passes of iree-opt that need no target, no lowering configuration and no
/// earlier pass, and are to keep the meaning of any function.
std::vector<StepSpace> generalPasses();

} // namespace shapefuzz::iree
