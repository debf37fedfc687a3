#include "fuzz/campaign/campaign.h"

#include "fuzz/campaign/case_supply.h"
#include "fuzz/campaign/fix_check.h"
#include "fuzz/campaign/reduction_queue.h"
#include "process/messages.h"
#include "llvm/ADT/StableHashing.h"

#include <csignal>
#include <list>
#include <poll.h>
#include <random>

namespace shapefuzz {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

namespace {

constexpr auto kPollInterval = 20ms;
constexpr auto kProgressInterval = 200ms;
constexpr auto kSaveInterval = 2s;
constexpr auto kRefreshInterval = 20s;
/// A driver that dies, as by the kernel's OOM killer, is replaced, unless this
/// many have died since the last case.
constexpr unsigned kMostDeaths = 20;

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
  Driver(CaseRunner &runner, unsigned slot, uint64_t seed, CaseMix mix)
      : slot(slot), process([&](Channel supervisor) {
          runner.takeSlot(slot);
          runDriver(runner, seed, mix, supervisor);
        }) {}

  unsigned slot;
  ChildProcess process;
  /// Absent while it waits for leave to run a case.
  std::optional<Clock::time_point> busySince;
  CaseSupply::Cursor told;
  std::optional<std::string> assigned;
};

/// A reduction takes the place of a driver, which waits meanwhile, so no more
/// than `jobs` workers are ever busy.
class Supervisor {
public:
  Supervisor(CaseRunner &runner, const CampaignOptions &options,
             CampaignFolder &folder, Ledger &ledger, CampaignObserver &observer)
      : runner(runner), options(options), folder(folder), ledger(ledger),
        observer(observer), queue(runner, ledger, folder.statistics),
        supply(options, folder), earlierSeconds(folder.statistics.seconds) {}

  llvm::Error run() {
    if (llvm::Error error = supply.refresh())
      return error;
    if (llvm::Error error = checkFixes())
      return error;

    while (!mustStop() && assignWork())
      if (llvm::Error error = collectWork())
        return error;
    folder.statistics.seconds = earlierSeconds + elapsed().count();
    return queue.stop();
  }

private:
  Seconds elapsed() const { return Clock::now() - start; }

  /// It gets a fifth of the time at most.
  llvm::Error checkFixes() {
    FixCheck check(runner, ledger.findings(), options.seed);
    while (!mustStop() && !(options.time && elapsed() >= *options.time / 5)) {
      pollfd watched = {check.descriptor(), POLLIN};
      if (poll(&watched, 1, kPollInterval.count()) <= 0)
        continue;
      std::optional<FixCheck::Answer> answer = check.next();
      if (!answer)
        break;
      if (llvm::Error error = ledger.noteFix(answer->id, answer->isFixed))
        return error;
    }
    return llvm::Error::success();
  }

  /// With the count of cases in the seed, a resumed campaign does not repeat
  /// them.
  void startDriver() {
    unsigned slot = 0;
    while (llvm::any_of(
        drivers, [&](const Driver &other) { return other.slot == slot; }))
      ++slot;
    drivers.emplace_back(runner, slot,
                         llvm::stable_hash_combine(options.seed,
                                                   driversStarted++,
                                                   folder.statistics.cases),
                         CaseMix{options.feedback ? options.mutantPercent : 0,
                                 options.singlePassCases});
  }

  void assign(Driver &driver) {
    Assignment assignment = supply.assignmentFor(driver.told);
    driver.assigned = assignment.assigned;
    driver.process.channel().send(encode(assignment));
  }

  llvm::Error replace(Driver &driver) {
    Death death = driver.process.reap();
    if (++deaths > kMostDeaths + options.jobs)
      return makeError(Verdict::ToolError,
                       "the fuzzing processes keep dying: " + death.str());
    allowed -= driver.busySince.has_value();
    if (driver.busySince && driver.assigned)
      supply.giveBack(std::move(*driver.assigned));
    drivers.remove_if([&](const Driver &other) { return &other == &driver; });
    return llvm::Error::success();
  }

  bool mustStop() const {
    return StopSignals::arrived || folder.reserve.exhaustion ||
           (options.time && elapsed() >= *options.time) ||
           observer.hasSeenEnough();
  }

  Horizon horizon() const {
    return {options.time ? *options.time - elapsed() : Seconds::max(),
            allowed != options.runs};
  }

  /// False when nothing is running, and nothing is left to start.
  bool assignWork() {
    while (drivers.size() < options.jobs)
      startDriver();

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
      assign(driver);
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
    for (Driver &driver : llvm::make_early_inc_range(drivers))
      if (llvm::is_contained(ready, driver.process.channel().descriptor()))
        if (llvm::Error error = collectCase(driver))
          return error;
    if (llvm::Error error = queue.collect(ready))
      return error;
    return doChores();
  }

  llvm::Error collectCase(Driver &driver) {
    std::optional<std::string> message = driver.process.channel().receive();
    if (!message)
      return replace(driver);
    deaths = 0;

    auto fuzzed = decode<FuzzedCase>(*message);
    Statistics &totals = folder.statistics;
    if (fuzzed.handling == Handling::Avoided) {
      ++totals.avoided;
      assign(driver);
      return llvm::Error::success();
    }
    queue.budget.earn(Clock::now() -
                      *std::exchange(driver.busySince, std::nullopt));
    if (fuzzed.handling == Handling::SameAsBaseline) {
      ++totals.cases;
      ++totals.tested;
      ++totals.sameAsBaseline;
      return supply.learnFrom(fuzzed);
    }
    const Judgement &judgement = fuzzed.outcome.judgement;
    totals.add(judgement, fuzzed.outcome.measurements);
    totals.reach(fuzzed.outcome.features);
    observer.onCase(fuzzed);
    totals.unblamed += fuzzed.handling == Handling::Recognised;
    if (judgement.verdict != Verdict::Pass)
      if (llvm::Error error = record(fuzzed))
        return error;
    return supply.learnFrom(fuzzed);
  }

  llvm::Error record(const FuzzedCase &fuzzed) {
    Report report = runner.reportOf(fuzzed.tested.value_or(Case{}),
                                    fuzzed.outcome.judgement);
    llvm::Expected<std::string> id = ledger.record(report, fuzzed.handling);
    if (!isFinding(report.judgement.verdict))
      return id.takeError();
    if (id)
      observer.onCounted(fuzzed, *id);
    else
      observer.onUnsaved(report);
    return id.takeError();
  }

  llvm::Error doChores() {
    Clock::time_point now = Clock::now();
    if (now - lastRefreshed >= kRefreshInterval) {
      lastRefreshed = now;
      if (llvm::Error error = supply.refresh())
        return error;
    }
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
  CaseSupply supply;
  double earlierSeconds;
  std::list<Driver> drivers;
  uint64_t driversStarted = 0;
  unsigned deaths = 0;
  uint64_t allowed = 0;
  Clock::time_point start = Clock::now();
  Clock::time_point lastShown;
  Clock::time_point lastSaved;
  Clock::time_point lastRefreshed = start;
};

} // namespace

llvm::Expected<CampaignResult> runCampaign(CaseRunner &runner,
                                           const CampaignOptions &options,
                                           CampaignObserver &observer) {
  // Every process of the campaign inherits the handlers, so a signal to all of
  // them, as Slurm sends it, ends none before the supervisor does.
  StopSignals signals;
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
  result.fullDisk = folder->reserve.exhaustion;
  ledger.summarize(result);
  return result;
}

} // namespace shapefuzz
