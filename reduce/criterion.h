#pragma once

#include "core/report.h"

namespace shapefuzz {

/// What makes a case worth keeping. Only assistants ask, each its own copy.
class Criterion {
public:
  virtual ~Criterion() = default;

  /// A quick guess, which should not miss a case that `confirm` would take.
  virtual bool screen(const Case &tested) = 0;
  /// The last word, with the evidence.
  virtual std::optional<Report> confirm(const Case &tested) = 0;
  /// Whether the same case may pass one time and fail the next.
  virtual bool mayBeFlaky() const = 0;
  /// Where `screen` seldom errs and `confirm` is far slower: the evidence for
  /// the case that the search starts from.
  virtual const Report *standingEvidence() const { return nullptr; }
};

/// How often a flaky test is tried before its "no" counts.
inline constexpr unsigned kFlakyAttempts = 8;

} // namespace shapefuzz
