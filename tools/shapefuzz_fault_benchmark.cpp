// Prints, for each planted fault, how long the default campaign takes to find
// it from an empty folder with one worker.

#include "fuzz/campaign/campaign.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"

using namespace shapefuzz;
namespace cl = llvm::cl;

namespace {

/// Ends a campaign at the first finding that the fault alone causes and that
/// blames the fault's pass.
class FaultSpotter : public CampaignObserver {
public:
  explicit FaultSpotter(Fault fault) : fault(fault) {}

  void onNewFinding(const Judgement &finding,
                    const std::filesystem::path & /*folder*/) override {
    if (!finding.plantedFault)
      return;
    if (finding.blame->pass == guiltyPass(fault))
      found = finding.verdict;
    else
      ++misblamed;
  }
  bool hasSeenEnough() const override { return found.has_value(); }

  Fault fault;
  std::optional<Verdict> found;
  unsigned misblamed = 0;
};

llvm::Error printRow(Fault fault, Chip chip, unsigned seeds,
                     std::chrono::seconds limit) {
  auto runner =
      CaseRunner::create({.chip = chip, .faults = {fault}}, kDefaultPassLimit);
  if (!runner)
    return runner.takeError();
  std::vector<double> seconds;
  std::vector<uint64_t> cases;
  std::set<std::string> verdicts;
  unsigned misblamed = 0;
  for (uint64_t seed = 1; seed <= seeds; ++seed) {
    llvm::SmallString<128> folder;
    if (std::error_code error =
            llvm::sys::fs::createUniqueDirectory("shapefuzz", folder))
      return llvm::errorCodeToError(error);
    FaultSpotter spotter(fault);
    auto result = runCampaign(
        *runner, {.folder = folder.c_str(), .seed = seed, .time = limit},
        spotter);
    std::filesystem::remove_all(folder.c_str());
    if (!result)
      return result.takeError();
    seconds.push_back(spotter.found ? result->totals.seconds : INFINITY);
    cases.push_back(result->totals.cases);
    verdicts.insert(spotter.found ? "`" + toString(*spotter.found).str() + "`"
                                  : "not found");
    misblamed += spotter.misblamed;
  }
  llvm::sort(seconds);
  llvm::sort(cases);
  llvm::outs() << llvm::formatv(
      "| `{0}` | `{1}` | {2} | {3} | {4:f1} | {5:f1} | {6} |\n",
      toString(fault), guiltyPass(fault), llvm::join(verdicts, ", "),
      cases[seeds / 2], seconds[seeds / 2], seconds.back(), misblamed);
  llvm::outs().flush();
  return llvm::Error::success();
}

} // namespace

int main(int argc, char **argv) {
  cl::OptionCategory category("Benchmark options");
  cl::list<std::string> names(cl::Positional, cl::desc("[FAULT...]"),
                              cl::cat(category));
  cl::opt<unsigned> seeds("seeds", cl::desc("Campaigns for each fault"),
                          cl::init(5), cl::cat(category));
  cl::opt<unsigned> limit("seconds", cl::desc("The limit of each campaign"),
                          cl::init(600), cl::cat(category));
  cl::opt<std::string> chipName("chip", cl::desc("gfx942 or gfx1100"),
                                cl::init("gfx942"), cl::cat(category));
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(
      argc, argv, "How long campaigns take to find planted faults\n");

  llvm::ExitOnError exitOnError("shapefuzz-fault-benchmark: ", 2);
  std::optional<Chip> chip = parseChip(chipName);
  if (!chip)
    exitOnError(llvm::createStringError("unknown chip '" + chipName + "'"));
  if (seeds == 0)
    exitOnError(llvm::createStringError("--seeds must be at least 1"));
  for (const std::string &name : names)
    if (!parseFault(name))
      exitOnError(llvm::createStringError("unknown fault '" + name + "'"));

  llvm::outs()
      << "| Fault | Blamed pass | Verdicts | Median cases | Median seconds | "
         "Slowest | Blamed elsewhere first |\n|---|---|---|---|---|---|---|\n";
  for (Fault fault : allFaults())
    if (names.empty() || llvm::is_contained(names, toString(fault)))
      exitOnError(printRow(fault, *chip, seeds, std::chrono::seconds(limit)));
}
