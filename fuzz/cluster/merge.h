#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/cluster/subfolder_merger.h"
#include "fuzz/cluster/totals.h"

#include <set>

namespace shapefuzz {

/// A campaign that has been read through once, and found whole. Its findings
/// stay on disk, as those of a whole cluster may not fit in memory.
struct MergeInput {
  static llvm::Expected<MergeInput> read(const std::filesystem::path &root);

  struct Item {
    CampaignFolder::Subfolder subfolder;
    std::string id;
    ReductionRank rank;
  };

  CampaignFolder folder;
  Totals totals;
  std::vector<Item> items;
};

/// Adds to the campaign in `options.folder` what it lacks of the inputs, groups
/// its findings, and marks `options.knownBugs`. It only reads the inputs. After
/// a kill, the folder is a whole campaign, and merging again finishes the job.
llvm::Expected<CampaignResult> mergeCampaigns(llvm::ArrayRef<MergeInput> inputs,
                                              const CampaignOptions &options,
                                              CampaignObserver &observer);

/// What a campaign held at one time, to tell later what is new in it.
class Baseline {
public:
  /// The folder need not exist.
  static llvm::Expected<Baseline> read(const std::filesystem::path &root);

  /// The folder as it is now. A bug is not new if one of its findings stood for
  /// a bug then. `observer` hears of each that is.
  llvm::Expected<CampaignResult> compare(CampaignObserver &observer) const;

private:
  std::filesystem::path root;
  Statistics totals;
  /// With how often each had come back.
  std::map<std::string, uint64_t> bugs;
};

} // namespace shapefuzz
