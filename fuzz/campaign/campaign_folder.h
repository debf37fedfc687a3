#pragma once

#include "reports/report.h"
#include "reports/statistics.h"

#include <filesystem>
#include <memory>

namespace shapefuzz {

inline constexpr const char *kStatisticsFile = "stats.json";
inline constexpr const char *kFindingsFolder = "findings";
inline constexpr const char *kInconclusiveFolder = "inconclusive";

/// A campaign on disk: `stats.json`, a folder in `findings/` for each distinct
/// finding, and one in `inconclusive/` for each reason why cases had no
/// conclusion. Files and folders appear whole or not at all.
class CampaignFolder {
public:
  struct Entry {
    std::filesystem::path folder;
    bool isNew = false;
  };

  /// Makes the folder or resumes the campaign in it, and keeps other processes
  /// out until this object is gone.
  static llvm::Expected<CampaignFolder> open(const std::filesystem::path &root);

  /// Stores a case that did not pass, or raises the count of its twin.
  llvm::Expected<Entry> record(const Report &report, uint64_t seed);

  llvm::Error saveStatistics() const;

  Statistics statistics;

private:
  std::filesystem::path root;
  std::unique_ptr<llvm::raw_fd_ostream> lock;
};

} // namespace shapefuzz
