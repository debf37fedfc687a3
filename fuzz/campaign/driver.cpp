#include "fuzz/campaign/driver.h"

#include "fuzz/workers/messages.h"
#include "generator/generator.h"

#include <random>
#include <unistd.h>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerRunDriver(int *argc, char ***argv,
                                   int (*callback)(const uint8_t *, size_t));
extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);
// NOLINTEND(readability-identifier-naming)

namespace shapefuzz {
namespace {

/// The share of cases that are mutants of an earlier one. The others are drawn
/// afresh, since a mutant mostly repeats its parent.
constexpr unsigned kMutantPercent = 25;

/// libFuzzer's callbacks take no argument of ours.
struct Driver {
  Channel supervisor;
  ChildProcess &forkServer;
  std::mt19937_64 random;
} *driver;

/// libFuzzer reads this section as it would read edge coverage.
[[gnu::section("__libfuzzer_extra_counters"),
  gnu::used]] uint8_t featureCounters[UINT16_MAX + 1];

int runOneCase(const uint8_t *data, size_t size) {
  // libFuzzer starts with two fixed strings, which no seed would change.
  if (size <= 1)
    return 0;
  if (!driver->supervisor.receive())
    _exit(0);
  std::optional<std::string> answer =
      driver->forkServer.call(llvm::toStringRef(llvm::ArrayRef(data, size)));
  if (!answer) {
    llvm::errs() << "\nthe fork server died: "
                 << driver->forkServer.reap().str();
    _exit(1);
  }
  auto fuzzed = decode<FuzzedCase>(*answer);
  driver->supervisor.send(*answer);
  // The mutants of a finding mostly repeat it.
  if (!isFinding(fuzzed.outcome.judgement.verdict))
    for (uint16_t feature : fuzzed.outcome.features)
      featureCounters[feature] = 1;
  return 0;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t maxSize, unsigned /*seed*/) {
  if (size > 1 && driver->random() % 100 < kMutantPercent)
    return LLVMFuzzerMutate(data, size, maxSize);
  std::vector<uint8_t> fresh = bytesFromSeed(driver->random());
  size = std::min(fresh.size(), maxSize);
  std::copy_n(fresh.begin(), size, data);
  return size;
}

void runDriver(CaseRunner &runner, uint64_t seed, Channel supervisor) {
  // Ctrl-C reaches the supervisor alone, which then ends this whole group.
  setpgid(0, 0);
  // Workers must descend from a process that has none of libFuzzer's threads
  // and signal handlers.
  ChildProcess forkServer([&](Channel parent) {
    while (std::optional<std::string> bytes = parent.receive())
      parent.send(encode(runner.fuzz(*bytes)));
  });
  Driver state{supervisor, forkServer, std::mt19937_64(seed)};
  driver = &state;

  // To libFuzzer, seed 0 means the clock.
  std::vector<std::string> flags = {
      "shapefuzz",
      "-seed=" + std::to_string(state.random() % INT32_MAX + 1),
      "-max_len=1024",
      "-len_control=0",
      "-reduce_inputs=0",
      "-timeout=0",
      "-report_slow_units=1000000",
      "-rss_limit_mb=0",
      "-detect_leaks=0",
      "-verbosity=0",
      "-exact_artifact_path=/dev/null"};
  auto pointers =
      llvm::map_to_vector(flags, [](std::string &flag) { return flag.data(); });
  int argc = pointers.size();
  char **argv = pointers.data();
  _exit(LLVMFuzzerRunDriver(&argc, &argv, runOneCase));
}

} // namespace shapefuzz
