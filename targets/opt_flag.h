#pragma once

#include "core/schedule.h"

namespace shapefuzz {

inline constexpr const char *kAllowUnregistered =
    "--allow-unregistered-dialect";

/// The mlir-opt flag that runs `step`. A pass's own flag nests the pass where
/// it belongs, which `--pass-pipeline` does not.
inline std::string optFlagFor(const Step &step) {
  if (!step.anchors.empty())
    return "--pass-pipeline=" + Schedule{"", {step}}.str();
  return "--" + step.pass + (step.options.empty() ? "" : "=" + step.options);
}

} // namespace shapefuzz
