// Prints, for each planted fault, how long the default campaign takes to find
// it from an empty folder with one worker; or, with the faults planted
// together, how their cases were grouped.

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/campaign_folder.h"
#include "passes/faults/planted_faults.h"
#include "targets/targets.h"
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
  auto runner = CaseRunner::create({.kind = &kGpuTarget,
                                    .backend = Backend{chip},
                                    .faults = {toString(fault).str()}},
                                   kDefaultPassLimit);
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
    auto result = runCampaign(*runner,
                              {.folder = folder.c_str(),
                               .seed = seed,
                               .time = limit,
                               .reduce = false},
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

class CaseCollector : public CampaignObserver {
public:
  void onCounted(const FuzzedCase &counted, const std::string &id) override {
    cases.emplace_back(counted, id);
  }

  std::vector<std::pair<FuzzedCase, std::string>> cases;
};

/// A row for each finding, with the labels of all cases that were counted for
/// it or for its duplicates.
llvm::Error printGroups(const TargetOptions &target,
                        const CampaignOptions &options) {
  if (llvm::sys::fs::exists(options.folder.native()))
    return llvm::createStringError("'" + options.folder.native() +
                                   "' exists; --together needs a new folder");
  auto runner = CaseRunner::create(target, kDefaultPassLimit);
  if (!runner)
    return runner.takeError();
  CaseCollector collector;
  auto result = runCampaign(*runner, options, collector);
  if (!result)
    return result.takeError();
  auto findings = readFindings(options.folder / kFindingsFolder);
  if (!findings)
    return findings.takeError();

  std::map<std::string, std::string> groupOf;
  for (const Finding &finding : *findings)
    groupOf[finding.id] = finding.duplicateOf.value_or(finding.id);
  std::map<std::string, std::map<std::string, uint64_t>> labels;
  auto labelOf = [](const Judgement &judgement) {
    return judgement.plantedFault.value_or("no fault");
  };
  for (const auto &[counted, id] : collector.cases) {
    // A sample that split off has taken its case along.
    auto own = llvm::find_if(*findings, [&](const Finding &finding) {
      return counted.tested &&
             finding.original.tested.program == counted.tested->program;
    });
    // A case that was not blamed has the label of another.
    ++labels[groupOf[own == findings->end() ? id : own->id]]
            [labelOf(counted.handling == Handling::Recognised
                         ? runner->check(*counted.tested).judgement
                         : counted.outcome.judgement)];
  }

  llvm::outs()
      << "| Finding | Verdict | Blame | Cases by label |\n|---|---|---|---|\n";
  for (const Finding &finding : *findings) {
    if (finding.duplicateOf)
      continue;
    auto cells = llvm::map_range(labels[finding.id], [](const auto &entry) {
      return std::to_string(entry.second) + " " + entry.first;
    });
    const Judgement &judgement = finding.original.judgement;
    llvm::outs() << llvm::formatv("| {0} | `{1}` | {2} | {3} |\n", finding.id,
                                  toString(judgement.verdict),
                                  formatBlame(*judgement.blame),
                                  llvm::join(cells, ", "));
  }
  return llvm::Error::success();
}

} // namespace

int main(int argc, char **argv) {
  registerTargets();
  cl::OptionCategory category("Benchmark options");
  cl::list<std::string> names(cl::Positional, cl::desc("[FAULT...]"),
                              cl::cat(category));
  cl::opt<unsigned> seeds("seeds", cl::desc("Campaigns for each fault"),
                          cl::init(5), cl::cat(category));
  cl::opt<unsigned> limit("seconds", cl::desc("The limit of each campaign"),
                          cl::init(600), cl::cat(category));
  cl::opt<std::string> chipName("chip", cl::desc("The chip to compile for"),
                                cl::init(toString(Chip{}).str()),
                                cl::cat(category));
  cl::opt<std::string> together(
      "together",
      cl::desc("Plant the faults together in one campaign, in this new folder"),
      cl::value_desc("DIR"), cl::cat(category));
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(
      argc, argv, "How long campaigns take to find planted faults\n");

  llvm::ExitOnError exitOnError("shapefuzz-fault-benchmark: ", 2);
  std::optional<Chip> chip = parseChip(chipName);
  if (!isOwnChip({chip}))
    chip.reset();
  if (!chip)
    exitOnError(llvm::createStringError("unknown chip '" + chipName + "'"));
  if (seeds == 0)
    exitOnError(llvm::createStringError("--seeds must be at least 1"));
  for (const std::string &name : names)
    if (!parseFault(name))
      exitOnError(llvm::createStringError("unknown fault '" + name + "'"));

  std::vector<Fault> faults;
  for (Fault fault : allFaults())
    if (names.empty() || llvm::is_contained(names, toString(fault)))
      faults.push_back(fault);
  if (!together.empty()) {
    TargetOptions target{.kind = &kGpuTarget, .backend = Backend{chip}};
    for (Fault fault : faults)
      target.faults.push_back(toString(fault).str());
    exitOnError(printGroups(target, {.folder = together.getValue(),
                                     .seed = 1,
                                     .time = std::chrono::seconds(limit)}));
    return 0;
  }
  llvm::outs()
      << "| Fault | Blamed pass | Verdicts | Median cases | Median seconds | "
         "Slowest | Blamed elsewhere first |\n|---|---|---|---|---|---|---|\n";
  for (Fault fault : faults)
    exitOnError(printRow(fault, *chip, seeds, std::chrono::seconds(limit)));
}
