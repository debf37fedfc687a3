#pragma once

#include "check/case_runner.h"
#include "replay/regression_case.h"

namespace shapefuzz {

/// The compilers that a user names in place of a case's own.
struct CompilerChoice {
  /// Each takes the cases of `--target opt`, and those of `--target transforms`
  /// that have only stock passes.
  std::vector<std::string> tools;
  std::vector<std::string> irees;
  std::optional<DeviceChoice> device;
  std::chrono::seconds passLimit = kDefaultPassLimit;
};

enum class Change {
  StillPasses,
  StillFails,
  Fixed,
  Regressed,
  FailsDifferently,
  Inconclusive,
  NotRun
};

/// "still fails".
llvm::StringRef toString(Change change);

/// One case on one compiler.
struct Replay {
  Change change = Change::NotRun;
  /// The judgement's, or why it did not run.
  std::string message;
  /// Both are empty if it did not run.
  Expectation expected;
  Expectation actual;
  Report report;

  bool hasVerdict() const {
    return change != Change::NotRun && change != Change::Inconclusive;
  }
  bool isAsRecorded() const {
    return change == Change::StillFails || change == Change::StillPasses;
  }
};

class Replayer {
public:
  /// `makeInputs` is for a case that has none.
  Replayer(CompilerChoice choice, InputMaker makeInputs)
      : choice(std::move(choice)), makeInputs(makeInputs) {}

  /// Runs the case on each compiler that takes it, with each set of faults that
  /// it expects something of. Fails when a compiler that the user named does
  /// not work; one that only the case names gives NotRun.
  llvm::Expected<std::vector<Replay>> replay(const RegressionCase &regression);

  /// The compilers that take the case, without faults. There is at least one.
  std::vector<TargetOptions> targetsFor(const RegressionCase &regression) const;
  /// It lives as long as this object.
  llvm::Expected<CaseRunner &> runnerFor(TargetOptions target);

private:
  CompilerChoice choice;
  InputMaker makeInputs;
  std::map<std::vector<std::string>, CaseRunner> runners;
};

} // namespace shapefuzz
