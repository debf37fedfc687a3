#pragma once

#include "core/case.h"
#include "fuzz/check/workbench.h"
#include "reports/judgement.h"
#include "reports/statistics.h"

namespace shapefuzz {

struct Outcome {
  Judgement judgement;
  Measurements measurements;
  /// Hashes of each op and rank that each pass left behind.
  std::vector<uint16_t> features;
  /// An op or pass that the target turned out not to know.
  std::string unknownName;
};

struct CheckOptions {
  /// Off, a finding has only its verdict, which is quicker to get.
  bool assignBlame = true;
  /// The step at which this case killed an earlier worker.
  std::optional<size_t> fatalStep;
};

/// Takes a case through the target and every oracle. The compiler may kill the
/// calling process, so only workers call this.
Outcome checkCase(const Workbench &bench, const Case &tested,
                  const CheckOptions &options = {});

} // namespace shapefuzz
