#pragma once

#include "fuzz/campaign/campaign.h"

namespace shapefuzz {

/// Shows a campaign on standard error: a line for each finding and each
/// change to one and, on a terminal, a status line that is drawn over again and
/// again.
class TerminalView : public CampaignObserver {
public:
  ~TerminalView() override;
  void onProgress(const Statistics &totals) override;
  void onNewFinding(const Judgement &finding,
                    const std::filesystem::path &folder) override;
  void onUnsaved(const Report &finding) override;
  void onUpdate(const Finding &finding,
                const std::filesystem::path &folder) override;

private:
  void printLine(const std::filesystem::path &folder, const Judgement &finding,
                 llvm::StringRef marks) const;

  bool isTerminal = llvm::errs().is_displayed();
};

/// What this run did, and where its findings are.
std::string formatSummary(const CampaignResult &result,
                          const CampaignOptions &options, const Setup &setup);

} // namespace shapefuzz
