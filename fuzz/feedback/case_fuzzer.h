#pragma once

#include "check/baseline.h"
#include "check/case_runner.h"
#include "fuzz/feedback/change_seeker.h"
#include "fuzz/feedback/parent_filter.h"
#include "fuzz/feedback/repeat_tracker.h"

namespace shapefuzz {

/// What became of a generated case.
enum class Handling {
  Checked,
  /// It failed as a frequent finding does, and has that finding's judgement.
  Recognised,
  /// It was too likely to repeat a finding, or too unlikely to tell the
  /// compiler from its baseline, and was not run.
  Avoided,
  /// Its output is the baseline's, so no oracle was asked.
  SameAsBaseline,
};

struct FuzzedCase {
  Outcome outcome;
  /// Absent for a `pass`, and when the generator failed.
  std::optional<Case> tested;
  Handling handling = Handling::Checked;
  /// The generator's choices, as an encoded Recipe.
  std::string recipe;
  /// It is a user's seed as it was given.
  bool isSeed = false;
  /// See ParentFilter.
  bool isWorthMutating = false;
};

/// Generates and checks cases in a long-lived worker.
class CaseFuzzer {
public:
  explicit CaseFuzzer(CaseRunner &runner)
      : CaseFuzzer(runner, runner.space()) {}
  CaseFuzzer(CaseRunner &runner, CaseSpace space)
      : runner(runner), space(std::move(space)) {
    if (runner.baseline())
      comparer.emplace(runner);
  }

  /// Anything but a `pass` or a frequent finding is checked again in a fresh
  /// worker, whose word counts. The answer depends on the earlier calls, and
  /// not on time.
  FuzzedCase fuzz(llvm::StringRef bytes, bool mayAvoid = true);

  /// Says which cases come next, so that a tool can take them in one run.
  void expect(const std::vector<std::string> &upcoming);

private:
  llvm::Expected<std::string> askScreener(llvm::StringRef request);
  void distrustScreener(const Case &failed);
  FuzzedCase draw(llvm::StringRef bytes);
  FuzzedCase weigh(llvm::StringRef bytes, const Case &drawn, bool mayAvoid);
  std::optional<FuzzedCase> probe(const Case &drawn);
  void learnChange(const Traits &traits, const FuzzedCase &fuzzed);
  Outcome screen(const Case &drawn);
  FuzzedCase examine(llvm::StringRef bytes, const Case &drawn,
                     const Traits &traits);
  FuzzedCase confirm(llvm::StringRef bytes, const Outcome &screening);
  FuzzedCase regenerate(llvm::StringRef bytes);

  CaseRunner &runner;
  /// Without what the target has turned out not to know.
  CaseSpace space;
  std::unique_ptr<Worker> screener;
  unsigned screened = 0;
  uint64_t modules = 0;
  /// The confirmed hang of each pass. Confirming is slow, so repeats count as
  /// this one.
  std::map<std::string, Judgement> knownHangs;
  RepeatTracker repeats;
  std::optional<OutputComparer> comparer;
  ChangeSeeker changes;
  /// Programs that wait to be compiled together, by their first pass.
  std::map<std::string, std::vector<std::string>> batches;
  ParentFilter parents;
};

} // namespace shapefuzz
