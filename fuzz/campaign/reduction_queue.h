#pragma once

#include "fuzz/campaign/ledger.h"
#include "fuzz/campaign/reduction_budget.h"

namespace shapefuzz {

/// What a reducer's process tells the supervisor.
struct ReductionNews {
  enum class State { Running, CutShort, Finished };
  State state = State::Running;
  /// Absent when there is nothing smaller to tell, as when the case did not
  /// show its bug again.
  std::optional<Report> best;
};

/// Reduces what waits in a ledger, in turns and in child processes. A finding
/// whose target was chosen with other flags than the runner's stays waiting.
class ReductionQueue {
public:
  using Clock = std::chrono::steady_clock;

  ReductionQueue(CaseRunner &runner, Ledger &ledger, Statistics &statistics)
      : runner(runner), ledger(ledger), statistics(statistics) {}

  /// Starts a turn if there is work and time for it. See ReductionBudget.
  bool start(Horizon horizon);
  size_t running() const { return turns.size(); }
  /// They become readable when `collect` has something to do.
  std::vector<int> descriptors() const;

  /// Takes the news on the descriptors that are ready, and ends the turns whose
  /// time is up.
  llvm::Error collect(llvm::ArrayRef<int> ready);
  /// Ends every turn at once, with the best that it has found.
  llvm::Error stop();

  ReductionBudget budget;

private:
  struct Turn {
    Turn(CaseRunner &runner, const Finding &finding, Seconds limit);

    std::string id;
    Seconds limit;
    Clock::time_point start = Clock::now();
    ReductionNews news;
    ChildProcess reducer;
    bool isNew = false;
  };

  llvm::Error endTurns(llvm::function_ref<bool(const Turn &)> isOver);

  CaseRunner &runner;
  Ledger &ledger;
  Statistics &statistics;
  std::list<Turn> turns;
  std::map<std::string, unsigned> attempts;
  std::map<std::string, unsigned> turnsByOwner;
};

} // namespace shapefuzz
