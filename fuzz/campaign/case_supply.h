#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/campaign_folder.h"
#include "fuzz/campaign/driver.h"

#include <deque>

namespace shapefuzz {

/// What a campaign's drivers work from: the corpus, and the user's seeds. Each
/// seed, and each corpus file that does not say what it reaches, is run once
/// before any case of a driver's own choice.
class CaseSupply {
public:
  /// How much one driver has been told.
  struct Cursor {
    size_t entries = 0;
    size_t seeds = 0;
  };

  CaseSupply(const CampaignOptions &options, CampaignFolder &folder);

  /// Takes what others have added to the corpus.
  llvm::Error refresh();
  Assignment assignmentFor(Cursor &driver);
  /// Takes a case that was run.
  llvm::Error learnFrom(const FuzzedCase &fuzzed);
  /// Gives back a case that was assigned and not run.
  void giveBack(std::string bytes) { unexplored.push_back(std::move(bytes)); }

private:
  CampaignFolder &folder;
  /// Absent without feedback.
  std::optional<CorpusFolder> corpus;
  std::deque<std::string> unexplored;
  /// Those that the oracles could judge.
  std::vector<SeedProgram> seeds;
};

} // namespace shapefuzz
