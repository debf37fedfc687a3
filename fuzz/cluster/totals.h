#pragma once

#include "fuzz/campaign/campaign_folder.h"

namespace shapefuzz {

/// A folder's statistics, split by the campaigns that ran the cases. A campaign
/// only grows, so of two states of it the later holds the earlier, and adding
/// one again counts nothing twice.
class Totals {
public:
  static llvm::Expected<Totals> read(const CampaignFolder &folder);

  /// Whether `other` had anything to add.
  bool add(const Totals &other);

  /// Makes these the folder's statistics, in one step. Its counts of findings
  /// stay.
  llvm::Error save(CampaignFolder &folder) const;

private:
  std::map<std::string, Statistics> campaigns;
  /// Of the first folder that had one. Those of the others cannot be joined to
  /// it, as they do not say which features were gained.
  std::vector<FeatureSample> history;
};

} // namespace shapefuzz
