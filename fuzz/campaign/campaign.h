#pragma once

#include "fuzz/workers/case_runner.h"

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
};

/// Hears from a running campaign.
class CampaignObserver {
public:
  virtual ~CampaignObserver() = default;
  /// A few times a second.
  virtual void onProgress(const Statistics & /*totals*/) {}
  /// A finding that the folder did not hold has been written to `folder`.
  virtual void onNewFinding(const Judgement & /*finding*/,
                            const std::filesystem::path & /*folder*/) {}
  /// True ends the campaign early.
  virtual bool hasSeenEnough() const { return false; }
};

struct CampaignResult {
  Statistics totals;
  /// The totals when this run began.
  Statistics resumedFrom;
  bool interrupted = false;
};

/// Supervises `jobs` drivers, and alone writes to the folder.
llvm::Expected<CampaignResult> runCampaign(CaseRunner &runner,
                                           const CampaignOptions &options,
                                           CampaignObserver &observer);

} // namespace shapefuzz
