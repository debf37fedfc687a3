#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

namespace shapefuzz {

/// What a campaign spends its time on.
enum class Work {
  Passes,
  Generating,
  Parsing,
  Verifying,
  /// Copying the program after a pass, if that changed it.
  Snapshots,
  Interpreting,
  /// Running compiled code, with its host side.
  Device,
  Proving,
  Feedback,
  /// Checking a case again in fresh workers, with blame.
  Confirming,
};
inline constexpr size_t kWorkCount = static_cast<size_t>(Work::Confirming) + 1;

/// Of this thread, and of the children that were waited for.
double processorSeconds();

/// While it lives, it adds up the `Timed` scopes of this process and of those
/// forked from it. There is one at a time.
class TimeSheet {
public:
  TimeSheet();
  ~TimeSheet();
  TimeSheet(const TimeSheet &) = delete;
  TimeSheet &operator=(const TimeSheet &) = delete;

  double seconds(Work work) const;

private:
  friend class Timed;
  using Totals = std::array<std::atomic<double>, kWorkCount>;
  static inline Totals *totals = nullptr;
};

/// Enters the processor time of its scope in the TimeSheet, if there is one.
/// Only the outermost scope counts, also across a fork.
class Timed {
public:
  explicit Timed(Work work);
  ~Timed();
  Timed(const Timed &) = delete;
  Timed &operator=(const Timed &) = delete;

private:
  static inline bool isOpen = false;
  Work work;
  std::optional<double> start;
};

} // namespace shapefuzz
