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

/// To the fork server.
struct Request {
  std::string bytes;
  bool mayAvoid = false;
  bool isOfSinglePasses = false;
};

class Driver {
public:
  Driver(Channel supervisor, ChildProcess &forkServer, uint64_t seed,
         CaseMix mix)
      : supervisor(supervisor), forkServer(forkServer), mix(mix),
        nextSeed(seed),
        breeder(seed, mix.mutantPercent,
                [this](StringRef bytes) { return traceOf(bytes); }) {}

  std::string breed(StringRef parent, StringRef other, unsigned dice) {
    isAdopting = !arrivals.empty();
    return isAdopting ? arrivals.front().bytes
                      : breeder.next(parent, other, dice);
  }

  void test(StringRef bytes);

private:
  std::optional<Recipe> traceOf(StringRef bytes) const;
  void awaitTurn();
  void testSinglePasses();
  FuzzedCase run(const Request &request);

  Channel supervisor;
  ChildProcess &forkServer;
  CaseMix mix;
  uint64_t nextSeed;
  Breeder breeder;
  /// They enter libFuzzer's corpus as mutants that need no run.
  std::deque<CorpusEntry> arrivals;
  bool isAdopting = false;
  ReachedFeatures reached;
  /// The recorded choices of the cases that libFuzzer kept from this driver.
  llvm::DenseMap<uint64_t, std::string> traces;
} *driver;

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
  for (unsigned count = 0; count < mix.singlePassCases; ++count) {
    awaitTurn();
    run({.bytes = llvm::toStringRef(bytesFromSeed(nextSeed++)).str(),
         .mayAvoid = true,
         .isOfSinglePasses = true});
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
  FuzzedCase fuzzed = run({bytes.str(), /*mayAvoid=*/true});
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
      FuzzedCase fuzzed = (request.isOfSinglePasses ? ofSinglePasses : fuzzer)
                              .fuzz(request.bytes, request.mayAvoid);
      fuzzed.isWorthMutating &= !request.isOfSinglePasses;
      parent.send(encode(fuzzed));
    }
  });
  Driver state(supervisor, forkServer, seed, mix);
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
