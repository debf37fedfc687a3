#pragma once

#include "core/verdict.h"
#include "process/child_process.h"

#include <chrono>

namespace shapefuzz {

/// What a worker is doing, which decides whose fault its death is.
enum class Phase {
  Idle,
  Generating,
  Compiling,
  Interpreting,
  Proving,
  Emulating,
  OnHardware
};

inline constexpr std::chrono::seconds kDefaultPassLimit{20};

/// The time for a pass where a `hang` is only suspected, or already confirmed.
inline std::chrono::seconds screeningLimit(std::chrono::seconds passLimit) {
  return std::max(passLimit / 10, std::chrono::seconds(1));
}

// In a WatchedChild. Elsewhere they do nothing.

/// Starts the phase's time limit. `step` counts in the case's schedule.
void enterPhase(Phase phase, size_t step = 0);

/// The pattern that is running, or nothing. Gives the one before.
std::string notePattern(llvm::StringRef name);

/// All that is left of a child.
struct ChildRecord {
  std::vector<std::string> messages;
  std::string printed;
  Death death;
  /// What it was doing. There is a step only while compiling.
  Phase phase = Phase::Idle;
  std::optional<size_t> step;
  std::optional<std::string> pattern;
  std::chrono::milliseconds limit{};

  /// `crash` or `hang` only if the compiler was running.
  VerdictError explain() const;
};

/// A child that is ended if it stays in one phase for too long, also across
/// `exec`. Limits are in processor time, so a loaded machine makes no `hang`.
class WatchedChild {
public:
  /// `passLimit` holds while it compiles or runs on hardware.
  WatchedChild(std::chrono::milliseconds passLimit,
               llvm::function_ref<void(Channel)> body);

  Channel channel() const { return child.channel(); }
  std::optional<std::string> call(llvm::StringRef request) const {
    return child.call(request);
  }

  /// Waits for its end, with the messages that were still to come.
  ChildRecord finish();

  struct Activity;

private:
  /// Shared with the child.
  std::shared_ptr<Activity> activity;
  ChildProcess child;
};

/// Runs another compiler's code in a child, for at most `limit`.
ChildRecord runLimited(std::chrono::milliseconds limit,
                       llvm::function_ref<void(Channel)> body);

} // namespace shapefuzz
