#pragma once

#include "reports/description.h"
#include "reports/finding.h"
#include "reports/statistics.h"

namespace shapefuzz {

/// A finding that stands for itself, and those that repeat it.
struct Bug {
  Finding finding;
  std::vector<Finding> duplicates;

  /// The cases that showed any of them.
  uint64_t cases() const;
  /// "known: a name", "disputed", "2 duplicates".
  std::vector<std::string> marks() const;
};

/// New bugs first; among those, miscompiles first, then the oldest. A duplicate
/// of a finding that is not in the list stands for itself.
std::vector<Bug> groupFindings(std::vector<Finding> findings);

/// What `report` shows.
struct CampaignReport {
  std::string name;
  /// Absent for a single finding, and for a campaign that saved none.
  std::optional<Statistics> statistics;
  std::vector<Bug> bugs;
  std::vector<Finding> inconclusive;

  size_t newBugs() const;
  /// "3 findings: 2 new, 1 known".
  std::string headline() const;
  std::vector<Fact> totals() const;
};

/// "45 s", "9.6 min" or "8.0 h".
std::string formatDuration(double seconds);

nlohmann::ordered_json toJson(const CampaignReport &report);
std::string formatText(const CampaignReport &report);
std::string formatMarkdown(const CampaignReport &report);
/// A new finding is a failure. Known ones, duplicates and cases without a
/// conclusion are skipped tests.
std::string formatJunit(const CampaignReport &report);
/// One page that loads nothing.
std::string formatHtml(const CampaignReport &report);

} // namespace shapefuzz
