#pragma once

#include "reports/report.h"

namespace shapefuzz {

/// The inputs of a report that has some, each as iree-run-module's `--input`
/// takes it: a tensor with its type, and a scalar without.
std::vector<std::string> ireeInputsOf(const Report &report);

} // namespace shapefuzz
