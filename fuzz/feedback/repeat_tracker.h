#pragma once

#include "triage/traits.h"

#include <map>

namespace shapefuzz {

/// Learns which findings a stream of cases keeps repeating, so that they cost
/// little and leave the time to the search behind them. It knows nothing but
/// the cases that it was shown, so one seed still gives one stream.
class RepeatTracker {
public:
  /// The least share of any kind of case that is still run.
  static constexpr double kLeastKept = 1.0 / 8;
  /// A hint is trusted once it has led to the same finding this many times.
  static constexpr uint64_t kConfirmations = 3;
  /// One in this many cases with a trusted hint is blamed all the same.
  static constexpr uint64_t kAuditInterval = 8;

  /// Notes a case that was run, whatever its verdict.
  void add(const Traits &traits, const Judgement &judgement);

  /// Whether to leave a case out: the more often, the more such cases repeated
  /// a finding. `dice` is a uniform random number.
  bool shouldAvoid(const Traits &traits, uint64_t dice) const;

  /// Notes the judgement that a failure with this hint turned out to have. A
  /// hint that has led to two findings is never trusted again.
  void learnHint(const std::string &hint, const Judgement &judgement);

  /// The finding that a failure repeats, if its hint is trusted and the case
  /// has all that the finding's cases had in common. Otherwise null, as for an
  /// empty hint.
  const Judgement *recognise(const Traits &traits, const std::string &hint);

private:
  /// What all the cases of one finding had in common.
  struct Trigger {
    Traits traits;
    uint64_t cases = 0;
    /// Since `traits` last changed: the cases that had them, and those among
    /// them that showed the finding.
    uint64_t tried = 0;
    uint64_t hit = 0;
  };
  struct Hint {
    Judgement judgement;
    std::string signature;
    uint64_t confirmed = 0;
    uint64_t seen = 0;
    bool isAmbiguous = false;
  };

  std::map<std::string, Trigger> triggers;
  std::map<std::string, Hint> hints;
  uint64_t cases = 0;
  uint64_t repeats = 0;
};

} // namespace shapefuzz
