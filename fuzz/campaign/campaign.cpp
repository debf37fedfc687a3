#include "fuzz/campaign/campaign.h"

#include "fuzz/campaign/driver.h"
#include "fuzz/campaign/reduction_queue.h"
#include "fuzz/workers/messages.h"
#include "llvm/ADT/StableHashing.h"

#include <csignal>
#include <deque>
#include <poll.h>
#include <random>

namespace shapefuzz {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

namespace {

constexpr auto kPollInterval = 20ms;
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

struct Driver {
  Driver(CaseRunner &runner, uint64_t seed)
      : process(
            [&](Channel supervisor) { runDriver(runner, seed, supervisor); }) {}

  ChildProcess process;
  /// Absent while it waits for leave to run a case.
  std::optional<Clock::time_point> busySince;
};

/// A reduction takes the place of a driver, which waits meanwhile, so no more
/// than `jobs` workers are ever busy.
class Supervisor {
public:
  Supervisor(CaseRunner &runner, const CampaignOptions &options,
             CampaignFolder &folder, Ledger &ledger, CampaignObserver &observer)
      : runner(runner), options(options), folder(folder), ledger(ledger),
        observer(observer), queue(runner, ledger, folder.statistics),
        earlierSeconds(folder.statistics.seconds) {
    // With the count of cases in the seed, a resumed campaign does not repeat
    // them.
    for (uint64_t job = 0; job < options.jobs; ++job)
      drivers.emplace_back(runner,
                           llvm::stable_hash_combine(options.seed, job,
                                                     folder.statistics.cases));
  }

  llvm::Error run() {
    StopSignals signals;
    while (!mustStop() && assignWork())
      if (llvm::Error error = collectWork())
        return error;
    return queue.stop();
  }

private:
  Seconds elapsed() const { return Clock::now() - start; }

  bool mustStop() const {
    return StopSignals::arrived ||
           (options.time && elapsed() >= *options.time) ||
           observer.hasSeenEnough();
  }

  Horizon horizon() const {
    return {options.time ? *options.time - elapsed() : Seconds::max(),
            allowed != options.runs};
  }

  /// False when nothing is running, and nothing is left to start.
  bool assignWork() {
    size_t busy =
        queue.running() + llvm::count_if(drivers, [](const Driver &driver) {
          return driver.busySince;
        });
    for (; busy < options.jobs; ++busy) {
      if (options.reduce && queue.start(horizon()))
        continue;
      if (allowed == options.runs)
        break;
      Driver &driver = *llvm::find_if(
          drivers, [](const Driver &other) { return !other.busySince; });
      ++allowed;
      driver.busySince = Clock::now();
      driver.process.channel().send("");
    }
    return busy > 0;
  }

  std::vector<int> waitForNews() const {
    std::vector<pollfd> watched;
    watched.reserve(drivers.size() + queue.running());
    for (const Driver &driver : drivers)
      watched.push_back({driver.process.channel().descriptor(), POLLIN});
    for (int descriptor : queue.descriptors())
      watched.push_back({descriptor, POLLIN});
    std::vector<int> ready;
    if (poll(watched.data(), watched.size(), kPollInterval.count()) > 0 &&
        !StopSignals::arrived)
      for (const pollfd &polled : watched)
        if (polled.revents)
          ready.push_back(polled.fd);
    return ready;
  }

  llvm::Error collectWork() {
    std::vector<int> ready = waitForNews();
    folder.statistics.seconds = earlierSeconds + elapsed().count();
    for (Driver &driver : drivers)
      if (llvm::is_contained(ready, driver.process.channel().descriptor()))
        if (llvm::Error error = collectCase(driver))
          return error;
    if (llvm::Error error = queue.collect(ready))
      return error;
    return showProgress();
  }

  llvm::Error collectCase(Driver &driver) {
    std::optional<std::string> message = driver.process.channel().receive();
    if (!message)
      return makeError(Verdict::ToolError, "a fuzzing process died: " +
                                               driver.process.reap().str());
    auto fuzzed = decode<FuzzedCase>(*message);
    Statistics &totals = folder.statistics;
    if (fuzzed.handling == Handling::Avoided) {
      ++totals.avoided;
      driver.process.channel().send("");
      return llvm::Error::success();
    }
    queue.budget.earn(Clock::now() -
                      *std::exchange(driver.busySince, std::nullopt));
    const Judgement &judgement = fuzzed.outcome.judgement;
    totals.add(judgement.verdict, fuzzed.outcome.measurements);
    totals.reach(fuzzed.outcome.features);
    totals.unblamed += fuzzed.handling == Handling::Recognised;
    if (judgement.verdict == Verdict::Pass)
      return llvm::Error::success();
    Case tested = fuzzed.tested.value_or(Case{});
    llvm::Expected<std::string> id = ledger.record(
        {tested, judgement, runner.setupFor(tested)}, fuzzed.handling);
    if (id && isFinding(judgement.verdict))
      observer.onCounted(fuzzed, *id);
    return id.takeError();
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
  Ledger &ledger;
  CampaignObserver &observer;
  ReductionQueue queue;
  double earlierSeconds;
  std::deque<Driver> drivers;
  uint64_t allowed = 0;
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
  Ledger ledger(*folder, options, observer);
  if (llvm::Error error = ledger.load())
    return error;
  if (folder->statistics.campaign.empty())
    folder->statistics.campaign =
        idOf(llvm::formatv("{0} {1}", std::random_device()(),
                           Clock::now().time_since_epoch().count())
                 .str());
  CampaignResult result{.resumedFrom = folder->statistics};
  observer.onProgress(result.resumedFrom);
  llvm::Error failure =
      Supervisor(runner, options, *folder, ledger, observer).run();
  if (llvm::Error error =
          llvm::joinErrors(std::move(failure), folder->saveStatistics()))
    return error;
  result.totals = folder->statistics;
  result.interrupted = StopSignals::arrived != 0;
  ledger.summarize(result);
  return result;
}

} // namespace shapefuzz
