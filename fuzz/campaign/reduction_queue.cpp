#include "fuzz/campaign/reduction_queue.h"

#include "process/messages.h"
#include "reduce/reducer.h"

#include "generator/generator.h"
#include "process/served_tool.h"
#include <unistd.h>

namespace shapefuzz {

using State = ReductionNews::State;

namespace {

/// The rest of a turn is for the last check of the result.
constexpr double kSearchShare = 0.85;

void runReducer(CaseRunner &runner, const Report &finding, Seconds limit,
                Channel supervisor) {
  // Ctrl-C reaches the supervisor alone, which then ends this whole group.
  setpgid(0, 0);
  // Damage to memory must show at other addresses too.
  ServedTool served(isMiscompile(finding.judgement.verdict) ? runner.passTool()
                                                            : "");
  ReduceOptions options{.makeInputs = makeInputs};
  options.timeLimit =
      std::chrono::ceil<std::chrono::milliseconds>(limit * kSearchShare);
  options.onSmaller = [&](const Report &best) {
    supervisor.send(encode(ReductionNews{State::Running, best}));
  };
  std::optional<Reduced> reduced =
      llvm::expectedToOptional(reduceFinding(runner, finding, options));
  ReductionNews last{reduced && !reduced->finished ? State::CutShort
                                                   : State::Finished};
  if (reduced && reduced->finished)
    last.best = reduced->report;
  supervisor.send(encode(last));
}

bool canReduce(const CaseRunner &runner, const Report &finding) {
  return runner.setupFor(finding.tested).flags == finding.setup.flags;
}

} // namespace

ReductionQueue::Turn::Turn(CaseRunner &runner, const Finding &finding,
                           Seconds limit)
    : id(finding.id), limit(limit), reducer([&](Channel supervisor) {
        runReducer(runner, finding.smallest(), limit, supervisor);
      }) {}

bool ReductionQueue::start(Horizon horizon) {
  std::vector<Ledger::Waiting> waiting = ledger.waiting();
  std::erase_if(waiting, [&](const Ledger::Waiting &entry) {
    return llvm::any_of(turns,
                        [&](const Turn &turn) {
                          return turn.id == entry.finding->id;
                        }) ||
           !canReduce(runner, entry.finding->original);
  });
  if (waiting.empty())
    return false;
  auto isNewFinding = [](const Ledger::Waiting &entry) {
    return entry.stake == Ledger::Stake::NewFinding;
  };
  // Suspects take turns by finding, so that a frequent one holds up no other.
  auto ownerOf = [](const Ledger::Waiting &entry) {
    return entry.finding->duplicateOf.value_or(entry.finding->id);
  };
  const Ledger::Waiting &next =
      *std::ranges::min_element(waiting, {}, [&](const Ledger::Waiting &entry) {
        return std::tuple(attempts[entry.finding->id] +
                              2 * static_cast<unsigned>(entry.stake),
                          entry.finding->isExpected(),
                          turnsByOwner[ownerOf(entry)]);
      });
  unsigned &tried = attempts[next.finding->id];
  // Each try of a hang takes as long as hundreds of cases.
  bool hangs = next.finding->original.judgement.verdict == Verdict::Hang;
  // The exit status may hang on whether it turns out to be known.
  bool mayBorrow =
      isNewFinding(next) && (ledger.hasKnownBugs() || !budget.isOverdrawn());
  std::optional<Seconds> limit =
      mayBorrow ? budget.grantAtOnce(tried, horizon,
                                     hangs ? 4 * runner.limit() : Seconds())
                : std::nullopt;
  if (!limit)
    limit = budget.grant(tried, waiting.size(), horizon,
                         llvm::count_if(waiting, isNewFinding));
  if (!limit)
    return false;
  ++tried;
  ++turnsByOwner[ownerOf(next)];
  turns.emplace_back(runner, *next.finding, *limit).isNew = isNewFinding(next);
  return true;
}

std::vector<int> ReductionQueue::descriptors() const {
  std::vector<int> descriptors;
  for (const Turn &turn : turns)
    descriptors.push_back(turn.reducer.channel().descriptor());
  return descriptors;
}

llvm::Error ReductionQueue::collect(llvm::ArrayRef<int> ready) {
  for (Turn &turn : turns) {
    if (!llvm::is_contained(ready, turn.reducer.channel().descriptor()))
      continue;
    std::optional<std::string> message = turn.reducer.channel().receive();
    ReductionNews news = message ? decode<ReductionNews>(*message)
                                 : ReductionNews{State::CutShort};
    turn.news = {news.state, news.best ? news.best : turn.news.best};
  }
  return endTurns([](const Turn &turn) {
    return turn.news.state != State::Running ||
           Clock::now() - turn.start >= turn.limit;
  });
}

llvm::Error ReductionQueue::stop() {
  return endTurns([](const Turn &) { return true; });
}

llvm::Error
ReductionQueue::endTurns(llvm::function_ref<bool(const Turn &)> isOver) {
  for (auto turn = turns.begin(); turn != turns.end();) {
    if (!isOver(*turn)) {
      ++turn;
      continue;
    }
    Seconds used = Clock::now() - turn->start;
    budget.refund(turn->limit - used);
    if (turn->isNew && turn->news.state == State::Finished)
      budget.noteFinished(used);
    statistics.reductionSeconds += used.count();
    std::string id = turn->id;
    auto [state, best] = std::move(turn->news);
    turn = turns.erase(turn);
    if (best || state == State::Finished)
      if (llvm::Error error = ledger.noteReduction(id, std::move(best),
                                                   state == State::Finished))
        return error;
  }
  return llvm::Error::success();
}

} // namespace shapefuzz
