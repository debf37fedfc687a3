#pragma once

#include "fuzz/campaign/disk_reserve.h"
#include "reports/finding.h"
#include "reports/statistics.h"

#include <filesystem>
#include <memory>

namespace shapefuzz {

inline constexpr const char *kInconclusiveFolder = "inconclusive";
inline constexpr const char *kSamplesFolder = "samples";
inline constexpr const char *kCorpusFolder = "corpus";
inline constexpr const char *kMergedFolder = "merged";
inline constexpr const char *kDamagedFolder = "damaged";

/// A campaign on disk: `stats.json`, and subfolders with a folder for each id.
/// Files and folders appear whole or not at all.
class CampaignFolder {
public:
  enum class Subfolder {
    Findings,
    /// One example of each reason why cases had no conclusion.
    Inconclusive,
    /// Repeats of a finding that wait to be reduced and compared with it.
    Samples,
  };

  /// Makes the folder or resumes the campaign in it, and keeps other processes
  /// out until this object is gone. What is damaged it moves to `damaged/`, and
  /// says so on standard error.
  static llvm::Expected<CampaignFolder> open(const std::filesystem::path &root);
  /// For reading alone: it takes no lock and makes nothing.
  static llvm::Expected<CampaignFolder> view(const std::filesystem::path &root,
                                             OnDamage onDamage = nullptr);

  const std::filesystem::path &path() const { return root; }
  std::filesystem::path pathOf(Subfolder subfolder, llvm::StringRef id) const;
  bool has(Subfolder subfolder, llvm::StringRef id) const;
  size_t count(Subfolder subfolder) const;
  /// Oldest first.
  llvm::Expected<std::vector<Finding>> read(Subfolder subfolder,
                                            OnDamage onDamage = nullptr) const;
  /// Makes its folder, or brings it up to date.
  llvm::Error write(Subfolder subfolder, const Finding &finding) const;
  /// Counts one more case for a folder that is there.
  llvm::Error countRepeat(Subfolder subfolder, llvm::StringRef id,
                          bool isUnconfirmed = false) const;
  llvm::Error removeSample(llvm::StringRef id) const;

  llvm::Error saveStatistics() const;

  Statistics statistics;
  /// Every write goes through it.
  mutable DiskReserve reserve;

private:
  llvm::Expected<std::filesystem::path> clearDraft() const;
  llvm::Error writeOnce(Subfolder subfolder, const Finding &finding) const;
  llvm::Error clearLeftovers() const;

  std::filesystem::path root;
  std::unique_ptr<llvm::raw_fd_ostream> lock;
};

} // namespace shapefuzz
