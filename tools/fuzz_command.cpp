#include "tools/fuzz_command.h"

#include "fuzz/campaign/terminal_view.h"
#include "generator/generator.h"
#include "replay/known_corpus.h"
#include "tools/argument_values.h"
#include "tools/seed_folders.h"

#include <nlohmann/json.hpp>
#include <random>

namespace shapefuzz {

llvm::Expected<CampaignOptions>
campaignOptionsOf(const FuzzArguments &arguments) {
  std::optional<KnownBugs> knownBugs;
  if (!arguments.knownBugs.empty())
    if (llvm::Error error =
            readKnownBugs(arguments.knownBugs).moveInto(knownBugs))
      return error;
  CampaignOptions options{arguments.folder.value_or("shapefuzz-out"),
                          arguments.seed.value_or(std::random_device()()),
                          arguments.jobs,
                          arguments.time,
                          arguments.runs,
                          !arguments.noReduce,
                          knownBugs,
                          !arguments.noFeedback,
                          arguments.corpus};
  options.mutantPercent =
      arguments.mutantPercent.value_or(options.mutantPercent);
  if (!options.time && !options.runs)
    options.time = std::chrono::minutes(10);
  return options;
}

ExitStatus exitStatusOf(const CampaignResult &result) {
  if (result.newFindings > 0)
    return ExitStatus::Finding;
  bool concluded = result.totals.tested > result.resumedFrom.tested;
  return concluded && !result.fullDisk ? ExitStatus::Fine
                                       : ExitStatus::NoConclusion;
}

/// Single passes stay out of a campaign that is aimed at something else, and of
/// one whose `--runs` they would use up.
static unsigned singlePassCasesOf(const FuzzArguments &arguments,
                                  const TargetOptions &target) {
  // They take about two fifths of the time.
  constexpr unsigned kForEachCompile = 10;
  bool isAimed = target.passes || !target.pipeline.empty() || target.backend ||
                 target.lowering || !target.ireeFlags.empty() ||
                 target.device == DeviceChoice::Hip ||
                 !arguments.seedFolders.empty() || arguments.novelty.baseline;
  return target.kind->takesConfiguration && !isAimed && !arguments.runs
             ? kForEachCompile
             : 0;
}

CommandResult fuzzCommand(const FuzzArguments &arguments) {
  llvm::Expected<TargetOptions> target = parseTargetOptions(arguments.target);
  if (!target)
    return target.takeError();
  CampaignOptions options;
  if (llvm::Error error = campaignOptionsOf(arguments).moveInto(options))
    return error;
  options.singlePassCases = singlePassCasesOf(arguments, *target);
  llvm::Expected<CaseRunner> runner =
      CaseRunner::create(*target, arguments.target.passLimit);
  if (!runner)
    return runner.takeError();
  if (llvm::Error error =
          readSeeds(arguments.seedFolders, *runner).moveInto(options.seeds))
    return error;

  if (arguments.novelty.baseline)
    if (llvm::Error error = runner->setBaseline(*arguments.novelty.baseline))
      return error;
  KnownCorpus shipped(KnownCorpus::shippedFolder(), *runner, makeInputs);
  options.dropsShippedMarks = arguments.novelty.noKnownBugs;
  if (!options.dropsShippedMarks)
    options.findShippedBug = std::bind_front(&KnownCorpus::find, &shipped);

  const Setup &setup = runner->setup();
  llvm::errs() << "Fuzzing " << setup.compiler << " (target " << setup.target
               << ")" << (setup.device ? " on " + *setup.device : "")
               << " with seed " << options.seed << "\n";
  if (options.knownBugs && !options.knownBugs->empty() &&
      llvm::none_of(*options.knownBugs, [&](const KnownBug &bug) {
        return bug.holdsFor(setup.compiler);
      }))
    llvm::errs() << "None of the known bugs is listed for " << setup.compiler
                 << "\n";
  llvm::Expected<CampaignResult> result = [&] {
    TerminalView view;
    return runCampaign(*runner, options, view);
  }();
  if (!result)
    return result.takeError();

  if (arguments.json) {
    nlohmann::ordered_json json = toJson(result->totals);
    json.update({{"new_findings", result->newFindings},
                 {"seed", options.seed},
                 {"folder", options.folder.native()}});
    if (setup.device)
      json["device"] = *setup.device;
    llvm::outs() << formatJson(json);
  } else {
    llvm::outs() << formatSummary(*result, options, setup);
  }
  if (result->fullDisk)
    llvm::errs() << "shapefuzz: stopped early, with nothing lost: "
                 << *result->fullDisk << "\n";
  return exitStatusOf(*result);
}

} // namespace shapefuzz
