#pragma once

#include "check/case_runner.h"

// Compares the compiler under test with an earlier build of it.

namespace shapefuzz {

/// Tells whether a runner's compiler and its baseline make the same of a case.
class OutputComparer {
public:
  /// The runner has a baseline.
  explicit OutputComparer(const CaseRunner &runner)
      : sides{{{&runner}, {runner.baseline()}}} {}

  /// It is false where either gave nothing to compare. The case needs no runs.
  bool isSame(const Case &tested);

  /// One of the programs on which they differ under a schedule of passes. It
  /// may miss one that follows a failure which both have.
  std::optional<size_t> findDifferent(llvm::ArrayRef<std::string> programs,
                                      const Schedule &schedule);

private:
  struct Side {
    /// See Target::identifyEach. Without `programs` it is for the case alone.
    std::vector<uint64_t> identify(const Case &tested,
                                   llvm::ArrayRef<std::string> programs = {});

    const CaseRunner *runner;
    std::unique_ptr<Worker> worker;
    unsigned asked = 0;
  };

  std::array<Side, 2> sides;
};

/// What the runner's baseline makes of a case in which the runner found that.
OnBaseline tryOnBaseline(CaseRunner &runner, const Case &tested,
                         const Judgement &finding);

} // namespace shapefuzz
