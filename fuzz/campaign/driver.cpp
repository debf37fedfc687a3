#include "fuzz/campaign/driver.h"

#include "fuzz/feedback/breeder.h"
#include "fuzz/feedback/libfuzzer.h"
#include "generator/generator.h"
#include "process/messages.h"
#include "process/served_tool.h"
#include "llvm/Support/xxhash.h"

#include <deque>
#include <unistd.h>

namespace shapefuzz {

using llvm::StringRef;

namespace {

/// A case that kills the tool spoils the run for all of them.
constexpr size_t kCasesPerToolRun = 12;

/// To the fork server.
struct Request {
  std::string bytes;
  bool mayAvoid = false;
  bool isOfSinglePasses = false;
  /// For CaseFuzzer::expect.
  std::vector<std::string> upcoming;
};

/// Against a baseline, CaseFuzzer gathers programs in its own way.
size_t casesPerRunOf(const CaseRunner &runner) {
  return runner.passTool().empty() || runner.baseline() ||
                 llvm::any_of(runner.space().pipelines,
                              [](const PipelineSpace &pipeline) {
                                return pipeline.configurations;
                              })
             ? 1
             : kCasesPerToolRun;
}

class Driver {
public:
  Driver(Channel supervisor, ChildProcess &forkServer, uint64_t seed,
         CaseMix mix, size_t casesPerRun)
      : supervisor(supervisor), forkServer(forkServer), mix(mix),
        casesPerRun(casesPerRun), nextSeed(seed),
        breeder(seed, mix.mutantPercent,
                [this](StringRef bytes) { return traceOf(bytes); }) {}

  std::string breed(StringRef parent, StringRef other, unsigned dice);
  void test(StringRef bytes);

private:
  std::optional<Recipe> traceOf(StringRef bytes) const;
  void awaitTurn();
  void testSinglePasses();
  FuzzedCase run(const Request &request);

  Channel supervisor;
  ChildProcess &forkServer;
  CaseMix mix;
  size_t casesPerRun;
  uint64_t nextSeed;
  Breeder breeder;
  /// Cases wait here, so that those of one run are known beforehand.
  std::deque<std::string> bred;
  bool hasBred = false;
  std::vector<std::string> announced;
  /// They enter libFuzzer's corpus as mutants that need no run.
  std::deque<CorpusEntry> arrivals;
  bool isAdopting = false;
  ReachedFeatures reached;
  /// The recorded choices of the cases that libFuzzer kept from this driver.
  llvm::DenseMap<uint64_t, std::string> traces;
} *driver;

std::string Driver::breed(StringRef parent, StringRef other, unsigned dice) {
  isAdopting = !arrivals.empty();
  if (isAdopting)
    return arrivals.front().bytes;
  // The user's seeds arrive only after the first.
  size_t wanted = std::exchange(hasBred, true) ? casesPerRun : 1;
  while (bred.size() < wanted)
    bred.push_back(breeder.next(parent, other, dice++));
  std::string next = std::move(bred.front());
  bred.pop_front();
  return next;
}

std::optional<Recipe> Driver::traceOf(StringRef bytes) const {
  auto own = traces.find(llvm::xxh3_64bits(bytes));
  return decodeRecipe(own == traces.end() ? bytes : own->second);
}

FuzzedCase Driver::run(const Request &request) {
  std::optional<std::string> answer = forkServer.call(encode(request));
  if (!answer) {
    llvm::errs() << "\nthe fork server died: " << forkServer.reap().str();
    _exit(1);
  }
  supervisor.send(*answer);
  return decode<FuzzedCase>(*answer);
}

void Driver::awaitTurn() {
  while (std::optional<std::string> message = supervisor.receive()) {
    auto assignment = decode<Assignment>(*message);
    for (CorpusEntry &entry : assignment.entries)
      if (!reached.add(entry.features).empty())
        arrivals.push_back(std::move(entry));
    for (SeedProgram &seed : assignment.seeds)
      breeder.addSeed(std::move(seed));
    if (!assignment.assigned)
      return;
    run({*assignment.assigned});
  }
  _exit(0);
}

/// The corpus is for the other cases, so these are neither mutants nor kept.
void Driver::testSinglePasses() {
  std::vector<std::string> upcoming(mix.singlePassCases);
  for (std::string &bytes : upcoming)
    bytes = llvm::toStringRef(bytesFromSeed(nextSeed++));
  for (const std::string &bytes : std::vector(upcoming)) {
    awaitTurn();
    run({.bytes = bytes,
         .mayAvoid = true,
         .isOfSinglePasses = true,
         .upcoming = std::exchange(upcoming, {})});
  }
}

void Driver::test(StringRef bytes) {
  if (std::exchange(isAdopting, false)) {
    reportFeatures(arrivals.front().features);
    return arrivals.pop_front();
  }
  // libFuzzer starts with two fixed strings, which no seed would change.
  if (bytes.size() <= 1)
    return;
  testSinglePasses();
  awaitTurn();
  Request request{.bytes = bytes.str(), .mayAvoid = true};
  if (!bred.empty() && !llvm::is_contained(announced, bytes)) {
    announced = {bytes.str()};
    llvm::append_range(announced, bred);
    request.upcoming = announced;
  }
  FuzzedCase fuzzed = run(request);
  breeder.rare.add(fuzzed.outcome.measurements,
                   fuzzed.isWorthMutating ? fuzzed.recipe : "");
  if (!fuzzed.isWorthMutating)
    return;
  reportFeatures(fuzzed.outcome.features);
  if (!reached.add(fuzzed.outcome.features).empty())
    traces[llvm::xxh3_64bits(bytes)] = std::move(fuzzed.recipe);
}

} // namespace

void runDriver(CaseRunner &runner, uint64_t seed, CaseMix mix,
               Channel supervisor) {
  // Ctrl-C reaches the supervisor alone, which then ends this whole group.
  setpgid(0, 0);
  // Workers must descend from a process that has none of libFuzzer's threads
  // and signal handlers.
  ChildProcess forkServer([&](Channel parent) {
    ServedTool served(runner.passTool());
    CaseFuzzer fuzzer(runner);
    CaseFuzzer ofSinglePasses(runner, runner.space().ofExtraSteps());
    while (std::optional<std::string> message = parent.receive()) {
      auto request = decode<Request>(*message);
      CaseFuzzer &chosen = request.isOfSinglePasses ? ofSinglePasses : fuzzer;
      if (!request.upcoming.empty())
        chosen.expect(request.upcoming);
      FuzzedCase fuzzed = chosen.fuzz(request.bytes, request.mayAvoid);
      fuzzed.isWorthMutating &= !request.isOfSinglePasses;
      parent.send(encode(fuzzed));
    }
  });
  Driver state(supervisor, forkServer, seed, mix, casesPerRunOf(runner));
  driver = &state;
  LibFuzzerClient client{[](const uint8_t *data, size_t size) {
                           driver->test(
                               llvm::toStringRef(llvm::ArrayRef(data, size)));
                           return 0;
                         },
                         std::bind_front(&Driver::breed, driver)};
  // To libFuzzer, seed 0 means the clock.
  _exit(runLibFuzzer(
      {"shapefuzz", "-seed=" + std::to_string(seed % INT32_MAX + 1),
       "-timeout=0", "-report_slow_units=1000000", "-rss_limit_mb=0",
       "-verbosity=0", "-exact_artifact_path=/dev/null"},
      client));
}

} // namespace shapefuzz
