#pragma once

#include "core/child_process.h"
#include "core/verdict.h"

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

/// Ends a worker that stays in one phase for too long, and tells its parent
/// what it was doing, through shared memory. Make it before the fork.
class Watchdog {
public:
  /// The limit for one pass. Limits are in processor time, so a loaded machine
  /// makes no `hang`.
  explicit Watchdog(std::chrono::seconds passLimit);
  /// With this limit it sets no timer.
  static constexpr std::chrono::seconds kNoLimit = std::chrono::seconds::max();
  ~Watchdog();
  Watchdog(const Watchdog &) = delete;
  Watchdog &operator=(const Watchdog &) = delete;

  /// In the child. `step` counts in the case's schedule.
  void enter(Phase phase, size_t step = 0);
  /// In the child: the pattern that is running, or nothing.
  void notePattern(llvm::StringRef name);

  std::chrono::seconds passLimit() const { return limit; }
  Phase phase() const;
  size_t step() const;
  std::string pattern() const;
  /// In the parent: `crash` or `hang` only if the compiler was running.
  VerdictError explain(const Death &death) const;

private:
  struct Activity;
  Activity *activity;
  std::chrono::seconds limit;
};

} // namespace shapefuzz
