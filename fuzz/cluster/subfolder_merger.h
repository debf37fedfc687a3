#pragma once

#include "fuzz/campaign/campaign_folder.h"

namespace shapefuzz {

/// Lower for the better reduced of two findings.
using ReductionRank = std::tuple<bool, bool, size_t>;
ReductionRank rankOf(const Finding &finding);

/// Adds findings of other campaigns to one subfolder of a folder.
///
/// A finding's count is a sum of parts, one for each campaign's finding that
/// went into it. Each part is held by one finding of the subfolder, is stored
/// with its count, and is only ever raised. So taking a finding again, after a
/// kill or by way of another merged folder, counts nothing twice.
class SubfolderMerger {
public:
  SubfolderMerger(CampaignFolder &folder, CampaignFolder::Subfolder subfolder)
      : folder(folder), subfolder(subfolder) {}

  /// Reads the subfolder, and makes a part of what was counted there since the
  /// last merge.
  llvm::Error load();

  /// Joins the finding `id` of `input` to one that surely shows its bug, or
  /// else copies it, under another id if its own is taken.
  llvm::Error take(const CampaignFolder &input, const std::string &id);

  /// Copies the samples of `input`, whose findings have been taken.
  llvm::Error takeSamples(const CampaignFolder &input);

private:
  Finding &hold(Finding finding);
  Finding *homeOf(const Finding &incoming);
  llvm::Error count(const Finding &incoming, const std::string &campaign,
                    Finding &home);

  CampaignFolder &folder;
  CampaignFolder::Subfolder subfolder;
  std::map<std::string, Finding> byId;
  std::map<std::string, std::vector<Finding *>> bySignature;
  std::map<std::string, Finding *> byPart;
  /// From a finding's folder in an input to its id here.
  std::map<std::filesystem::path, std::string> homes;
};

} // namespace shapefuzz
