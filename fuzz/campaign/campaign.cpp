#include "fuzz/campaign/campaign.h"

#include "fuzz/campaign/campaign_folder.h"
#include "fuzz/campaign/driver.h"
#include "fuzz/workers/messages.h"
#include "llvm/ADT/StableHashing.h"

#include <csignal>
#include <deque>
#include <poll.h>

namespace shapefuzz {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

namespace {

constexpr auto kProgressInterval = 200ms;
constexpr auto kSaveInterval = 2s;

/// While it lives, SIGINT and SIGTERM only ask the campaign to stop.
class StopSignals {
public:
  StopSignals()
      : onInterrupt(signal(SIGINT, note)), onTerminate(signal(SIGTERM, note)) {
    arrived = 0;
  }
  ~StopSignals() {
    signal(SIGINT, onInterrupt);
    signal(SIGTERM, onTerminate);
  }
  static inline volatile std::sig_atomic_t arrived = 0;

private:
  static void note(int) { arrived = 1; }
  sighandler_t onInterrupt;
  sighandler_t onTerminate;
};

class Supervisor {
public:
  Supervisor(CaseRunner &runner, const CampaignOptions &options,
             CampaignFolder &folder, CampaignObserver &observer)
      : runner(runner), options(options), folder(folder), observer(observer),
        earlierSeconds(folder.statistics.seconds) {
    for (uint64_t job = 0; job < options.jobs; ++job) {
      // With the count of cases in it, a resumed campaign does not repeat them.
      uint64_t seed =
          llvm::stable_hash_combine(options.seed, job, folder.statistics.cases);
      drivers.emplace_back(
          [&](Channel supervisor) { runDriver(runner, seed, supervisor); });
    }
  }

  llvm::Error run() {
    StopSignals signals;
    std::vector<pollfd> waiting;
    for (ChildProcess &driver : drivers) {
      waiting.push_back({driver.channel().descriptor(), POLLIN});
      allowCase(driver);
    }
    while (!isOver()) {
      int ready =
          poll(waiting.data(), waiting.size(), kProgressInterval.count());
      folder.statistics.seconds = earlierSeconds + elapsed().count();
      for (auto [driver, polled] : llvm::zip(drivers, waiting))
        if (ready > 0 && polled.revents && !StopSignals::arrived)
          if (llvm::Error error = collect(driver))
            return error;
      if (llvm::Error error = showProgress())
        return error;
    }
    return llvm::Error::success();
  }

private:
  std::chrono::duration<double> elapsed() const { return Clock::now() - start; }

  bool isOver() const {
    return StopSignals::arrived || finished == options.runs ||
           (options.time && elapsed() >= *options.time) ||
           observer.hasSeenEnough();
  }

  void allowCase(const ChildProcess &driver) {
    if (allowed == options.runs)
      return;
    ++allowed;
    driver.channel().send("");
  }

  llvm::Error collect(ChildProcess &driver) {
    std::optional<std::string> message = driver.channel().receive();
    if (!message)
      return makeError(Verdict::ToolError,
                       "a fuzzing process died: " + driver.reap().str());
    auto [outcome, tested, handling] = decode<FuzzedCase>(*message);
    if (handling == Handling::Avoided) {
      ++folder.statistics.avoided;
      driver.channel().send("");
      return llvm::Error::success();
    }
    ++finished;
    allowCase(driver);
    const Judgement &judgement = outcome.judgement;
    folder.statistics.add(judgement.verdict, outcome.measurements);
    if (judgement.verdict == Verdict::Pass)
      return llvm::Error::success();
    auto entry = folder.record({tested.value_or(Case{}), judgement,
                                runner.setupFor(tested.value_or(Case{}))},
                               options.seed);
    if (!entry)
      return entry.takeError();
    if (entry->isNew && isFinding(judgement.verdict))
      observer.onNewFinding(judgement, entry->folder);
    return llvm::Error::success();
  }

  llvm::Error showProgress() {
    Clock::time_point now = Clock::now();
    if (now - lastShown >= kProgressInterval) {
      lastShown = now;
      observer.onProgress(folder.statistics);
    }
    if (now - lastSaved < kSaveInterval)
      return llvm::Error::success();
    lastSaved = now;
    return folder.saveStatistics();
  }

  CaseRunner &runner;
  const CampaignOptions &options;
  CampaignFolder &folder;
  CampaignObserver &observer;
  double earlierSeconds;
  std::deque<ChildProcess> drivers;
  uint64_t allowed = 0;
  uint64_t finished = 0;
  Clock::time_point start = Clock::now();
  Clock::time_point lastShown;
  Clock::time_point lastSaved;
};

} // namespace

llvm::Expected<CampaignResult> runCampaign(CaseRunner &runner,
                                           const CampaignOptions &options,
                                           CampaignObserver &observer) {
  llvm::Expected<CampaignFolder> folder = CampaignFolder::open(options.folder);
  if (!folder)
    return folder.takeError();
  Statistics resumedFrom = folder->statistics;
  observer.onProgress(resumedFrom);
  llvm::Error failure = Supervisor(runner, options, *folder, observer).run();
  if (llvm::Error error =
          llvm::joinErrors(std::move(failure), folder->saveStatistics()))
    return error;
  return CampaignResult{folder->statistics, resumedFrom,
                        StopSignals::arrived != 0};
}

} // namespace shapefuzz
