#pragma once

#include "fuzz/workers/case_runner.h"

namespace shapefuzz {

struct ReductionProgress {
  /// The reduction that is being tried.
  llvm::StringRef reduction;
  /// Of the best case so far.
  size_t ops = 0;
  size_t candidates = 0;
};

struct ReduceOptions {
  /// Candidates that are tried at once. The result does not depend on it.
  unsigned jobs = 1;
  /// Wall time, after which the best case so far is the result.
  std::optional<std::chrono::milliseconds> timeLimit;
  /// Asked about ten times a second; true ends it as the time limit does.
  std::function<bool()> shouldStop;
  std::function<void(const ReductionProgress &)> onProgress;
  /// Off, the result runs under the schedule that the finding has.
  bool cutSchedule = true;
};

struct Reduced {
  /// The smallest case found, with the judgement that `CaseRunner::check` gave
  /// it. It is the finding itself when nothing smaller fails.
  Report report;
  /// Nested ops and terminators count; the tested function itself and a
  /// transform schedule do not.
  size_t opsBefore = 0;
  size_t ops = 0;
  size_t candidates = 0;
  /// False after the time limit or a stop. Reducing `report` goes on from
  /// there.
  bool finished = true;
};

/// Makes a finding's program, inputs and schedule small, and keeps its bug.
/// `runner` must have the finding's target. Fails when the case no longer shows
/// that bug. The calling process parses no candidate, and must have only one
/// thread.
llvm::Expected<Reduced> reduceFinding(CaseRunner &runner, const Report &finding,
                                      const ReduceOptions &options = {});

} // namespace shapefuzz
