#pragma once

#include "check/case_runner.h"

namespace shapefuzz {

/// Quick checks without blame, in a worker that lasts as long as it is sound.
class Screener {
public:
  Screener(const CaseRunner &runner, std::chrono::seconds limit,
           CheckOptions options = {})
      : runner(runner), limit(limit), options(std::move(options)) {
    this->options.assignBlame = false;
  }

  /// It has only the verdict and what tells one failure from another.
  Judgement check(const Case &tested);

private:
  const CaseRunner &runner;
  std::chrono::seconds limit;
  CheckOptions options;
  std::unique_ptr<Worker> worker;
  unsigned checked = 0;
};

} // namespace shapefuzz
