#pragma once

#include "check/case_runner.h"
#include "generator/recipe.h"
#include "reports/known_bugs.h"

#include "fuzz/feedback/case_fuzzer.h"
#include "reports/statistics.h"
#include <filesystem>

namespace shapefuzz {

/// The limits apply to this run, not to earlier ones in the same folder. With
/// neither, it runs until SIGINT or SIGTERM.
struct CampaignOptions {
  std::filesystem::path folder;
  uint64_t seed = 0;
  unsigned jobs = 1;
  std::optional<std::chrono::duration<double>> time;
  std::optional<uint64_t> runs;
  bool reduce = true;
  /// Without it, findings keep the marks that they have.
  std::optional<KnownBugs> knownBugs;
  /// Off, no case is kept for mutation.
  bool feedback = true;
  /// Empty for the one in `folder`.
  std::filesystem::path corpus;
  std::vector<SeedProgram> seeds;
  /// With feedback, the share of cases that are mutants of a kept one.
  unsigned mutantPercent = 40;
  /// See CaseMix.
  unsigned singlePassCases = 0;
  /// Gives the shipped bug that a failure shows. Without it, findings keep such
  /// marks as they have, unless `dropsShippedMarks`.
  std::function<std::optional<BugLink>(const Report &, bool isReduced)>
      findShippedBug;
  bool dropsShippedMarks = false;
};

/// Hears from a running campaign.
class CampaignObserver {
public:
  virtual ~CampaignObserver() = default;
  /// A few times a second.
  virtual void onProgress(const Statistics & /*totals*/) {}
  /// A finding that the folder did not hold, and that is neither known nor a
  /// duplicate so far, has been written to `folder`.
  virtual void onNewFinding(const Judgement & /*finding*/,
                            const std::filesystem::path & /*folder*/) {}
  /// Any other finding has been written, or one has been reduced, or its marks
  /// have changed.
  virtual void onUpdate(const Finding & /*finding*/,
                        const std::filesystem::path & /*folder*/) {}
  /// A case has been added to the totals.
  virtual void onCase(const FuzzedCase & /*fuzzed*/) {}
  /// A case has been counted for the finding `id`.
  virtual void onCounted(const FuzzedCase & /*counted*/,
                         const std::string & /*id*/) {}
  /// A finding could not be written, and the campaign is about to fail.
  virtual void onUnsaved(const Report & /*finding*/) {}
  /// True ends the campaign early.
  virtual bool hasSeenEnough() const { return false; }
};

struct CampaignResult {
  Statistics totals;
  /// The totals when this run began.
  Statistics resumedFrom;
  bool interrupted = false;
  /// The findings that this run added, but for duplicates, known bugs and the
  /// baseline's, and those that were fixed and have come back.
  uint64_t newFindings = 0;
  /// Those among them that reduction may yet show to be known bugs.
  uint64_t perhapsKnown = 0;
  /// The failed write that ended the run early. Nothing was lost by it.
  std::optional<std::string> fullDisk;
};

/// Supervises `jobs` workers that fuzz and reduce, and alone writes to the
/// folder.
llvm::Expected<CampaignResult> runCampaign(CaseRunner &runner,
                                           const CampaignOptions &options,
                                           CampaignObserver &observer);

} // namespace shapefuzz
