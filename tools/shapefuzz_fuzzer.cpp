// A standard libFuzzer program. Flags with two dashes are ours, and libFuzzer
// passes them on to the processes of -jobs, -fork and -merge.

#include "fuzz/feedback/breeder.h"
#include "fuzz/feedback/in_process.h"
#include "fuzz/feedback/libfuzzer.h"
#include "reports/quoting.h"
#include "tools/argument_values.h"
#include "tools/command_line.h"
#include "tools/seed_folders.h"
#include "triage/signature.h"

using namespace shapefuzz;
using llvm::StringRef;

namespace {

/// More than in a campaign, since only mutants gain from an instrumented MLIR.
constexpr unsigned kMutantPercent = 50;

/// What LLVMFuzzerTestOneInput works with.
struct Fuzzer {
  InProcessChecker checker;
  /// The flags that make the same case of the same bytes.
  std::vector<std::string> targetFlags;
} *fuzzer;

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  StringRef bytes = llvm::toStringRef(llvm::ArrayRef(data, size));
  llvm::Expected<InProcessChecker::Result> result =
      fuzzer->checker.check(bytes);
  if (!result) {
    llvm::errs() << "shapefuzz-fuzzer: " << toString(result.takeError())
                 << "\n";
    std::_Exit(static_cast<int>(ExitStatus::NoConclusion));
  }
  reportFeatures(result->features);
  if (!result->finding)
    return 0;
  const Judgement &judgement = result->finding->judgement;
  llvm::errs() << "\n"
               << formatText(*result->finding)
               << "DEDUP_TOKEN: " << signatureOf(judgement)
               << "\nTo reduce it: shapefuzz reduce CRASH-FILE "
               << printable(shellCommand(fuzzer->targetFlags)) << "\n";
  if (judgement.verdict == Verdict::Crash)
    fuzzer->checker.checkHere(bytes, /*prove=*/false);
  std::abort();
}

namespace {

llvm::Expected<int> fuzz(const FuzzerArguments &arguments,
                         std::vector<std::string> words) {
  llvm::Expected<TargetOptions> target = parseTargetOptions(arguments.target);
  if (!target)
    return target.takeError();
  if (!target->kind->isLinked())
    return llvm::createStringError("--target=" + toString(target->kind) +
                                   " is another program; use 'shapefuzz fuzz'");
  KnownBugs knownBugs;
  if (llvm::Error error =
          readKnownBugs(arguments.knownBugs).moveInto(knownBugs))
    return error;
  llvm::Expected<CaseRunner> runner =
      CaseRunner::create(*target, arguments.target.passLimit);
  if (!runner)
    return runner.takeError();
  std::vector<SeedProgram> seeds;
  if (llvm::Error error =
          readSeeds(arguments.seedFolders, *runner).moveInto(seeds))
    return error;

  Fuzzer state{{*runner, knownBugs}};
  fuzzer = &state;
  llvm::copy_if(llvm::drop_begin(words), std::back_inserter(state.targetFlags),
                [](StringRef word) {
                  return word.starts_with("--") &&
                         !word.starts_with("--seeds") &&
                         !word.starts_with("--known-bugs");
                });
  Breeder breeder(0, kMutantPercent,
                  std::bind_front(&InProcessChecker::trace, &state.checker));
  for (const SeedProgram &seed : seeds)
    breeder.addSeed(seed);
  auto breed = [&](StringRef parent, StringRef other, unsigned dice) {
    if (seeds.empty())
      return breeder.next(parent, other, dice);
    // In any order, since a job of -fork may end before all have had a turn.
    std::swap(seeds[dice % seeds.size()], seeds.back());
    std::string bytes = asGiven(std::move(seeds.back()), dice);
    seeds.pop_back();
    return bytes;
  };
  // One case can take a thousand times as long as another.
  words.insert(words.begin() + 1, "-entropic_scale_per_exec_time=1");
  return runLibFuzzer(std::move(words), {LLVMFuzzerTestOneInput, breed});
}

} // namespace

int main(int argc, char **argv) {
  CLI::App app;
  FuzzerArguments arguments;
  describeFuzzerCommandLine(app, arguments);
  std::vector<std::string> words(argv, argv + argc);
  std::vector<std::string> ours;
  for (StringRef word : llvm::reverse(words))
    if (word.starts_with("--"))
      ours.push_back(word.str());
  auto run = [&]() -> llvm::Expected<int> {
    for (StringRef word : ours)
      if (!word.contains('=') && word != "--help")
        return llvm::createStringError("write " + word + "=VALUE");
    try {
      app.parse(ours);
    } catch (const CLI::Success &request) {
      return app.exit(request);
    } catch (const CLI::ParseError &error) {
      return llvm::createStringError(error.what());
    }
    return fuzz(arguments, words);
  };
  llvm::Expected<int> status = run();
  if (status)
    return *status;
  llvm::errs() << "shapefuzz-fuzzer: error: " << toString(status.takeError())
               << "\n";
  return static_cast<int>(ExitStatus::BadInput);
}
