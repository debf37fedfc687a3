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

/// The flags that have one process run them all.
inline std::vector<std::string> optFlagsFor(llvm::ArrayRef<Step> steps) {
  if (llvm::any_of(steps,
                   [](const Step &step) { return !step.anchors.empty(); }))
    return {"--pass-pipeline=" + Schedule{"", steps.vec()}.str()};
  std::vector<std::string> flags;
  llvm::append_range(flags, llvm::map_range(steps, optFlagFor));
  return flags;
}

} // namespace shapefuzz
