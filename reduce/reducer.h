#pragma once

#include "check/case_runner.h"

namespace shapefuzz {

struct ReductionProgress {
  /// The reduction that is being tried.
  llvm::StringRef reduction;
  /// Of the best case so far.
  size_t ops = 0;
  size_t candidates = 0;
};

struct ReduceOptions {
  /// For a candidate whose inputs no longer fit. `reduceText` needs none.
  InputMaker makeInputs = nullptr;
  /// Candidates that are tried at once. The result does not depend on it.
  unsigned jobs = 1;
  /// Wall time, after which the best case so far is the result.
  std::optional<std::chrono::milliseconds> timeLimit;
  /// Asked about ten times a second; true ends it as the time limit does.
  std::function<bool()> shouldStop;
  std::function<void(const ReductionProgress &)> onProgress;
  /// Called with some of the smaller cases on the way, each fully checked.
  std::function<void(const Report &)> onSmaller;
  /// Off, the result runs under the schedule that the finding has.
  bool cutSchedule = true;
  /// Off, the result is the same program.
  bool cutProgram = true;
  /// If the inputs that `check` makes from this seed show the bug, they still
  /// do in the result.
  std::optional<uint64_t> inputSeed;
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
  /// The inputs are those that `check` makes from `inputSeed`.
  bool hasMadeInputs = false;
};

/// Makes a finding's program, inputs and schedule small, and keeps its bug.
/// `runner` must have the finding's target. Fails when the case no longer shows
/// that bug. The calling process parses no candidate, and must have only one
/// thread.
llvm::Expected<Reduced> reduceFinding(CaseRunner &runner, const Report &finding,
                                      const ReduceOptions &options);

/// A program that is run on a candidate's file, and exits with 0 to keep it.
struct OutsideTest {
  std::string path;
  /// What the candidates' files are called.
  std::string fileName;
  /// A run that takes longer keeps nothing.
  std::chrono::seconds limit = kDefaultPassLimit;
};

/// Makes any text that parses small, for as long as `test` keeps it. The report
/// has only the program. Fails when the test does not keep `text` itself.
llvm::Expected<Reduced> reduceText(llvm::StringRef text,
                                   const OutsideTest &test,
                                   const ReduceOptions &options = {});

} // namespace shapefuzz
