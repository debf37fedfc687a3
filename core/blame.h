#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace shapefuzz {

enum class Stage {
  Transform,
  /// The host code that gives the dispatches their buffers.
  Scheduling,
  Codegen,
  /// From the conversion to LLVM on.
  Backend,
  Runtime
};

/// One op of a transform schedule.
struct ScheduleStep {
  /// Counted from 0 among the ops of the entry sequence.
  size_t index = 0;
  std::string op;
};

/// What is known about a miscompile in a whole compiler's code generation.
struct CodegenEvidence {
  /// The guilty dispatch, and the pipeline that compiled it.
  std::optional<std::string> dispatch;
  std::optional<std::string> pipeline;
  /// Absent where that back end gave no result.
  std::optional<bool> cpuIsRight;
  std::optional<bool> otherChipIsRight;
  /// Each of these flags makes the result right.
  std::vector<std::string> hiddenBy;
};

/// An attribute without which the guilty pass does no wrong.
struct ObeyedHint {
  std::string attribute;
  std::string attachedBy;
};

/// Where a finding came in. A field is set only where it was demonstrated.
struct Blame {
  Stage stage = Stage::Transform;
  /// The command-line name of the guilty pass.
  std::optional<std::string> pass;
  /// Without `pass`: the first and last of the passes that may be guilty.
  std::optional<std::array<std::string, 2>> between;
  std::optional<ScheduleStep> scheduleStep;
  std::optional<std::string> pattern;
  /// The greedy driver did it between two patterns, where it runs folders.
  bool folder = false;
  std::optional<CodegenEvidence> codegen;
  /// The later pass that failed on a malformed op which `pass` had made.
  std::optional<std::string> noticedBy;
  std::optional<ObeyedHint> obeys;
  /// For a case with a lowering: whether it passes without one.
  std::optional<bool> needsLowering;
};

} // namespace shapefuzz
