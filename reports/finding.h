#pragma once

#include "reports/report.h"

#include "triage/fingerprint.h"
#include <filesystem>
#include <map>

namespace shapefuzz {

inline constexpr const char *kReportFile = "report.json";
// In a campaign's folder.
inline constexpr const char *kStatisticsFile = "stats.json";
inline constexpr const char *kFindingsFolder = "findings";

/// A file of ours is cut short or missing, or holds what no release wrote.
class DamagedError : public llvm::ErrorInfo<DamagedError, llvm::StringError> {
public:
  static char ID; // NOLINT(readability-identifier-naming): LLVM's name

  DamagedError(const std::filesystem::path &path, const llvm::Twine &fault)
      : ErrorInfo("'" + path.native() + "': " + fault,
                  llvm::inconvertibleErrorCode()) {}
};

/// A known bug, as a finding that matches it cites it.
struct BugLink {
  std::string name;
  std::string link;
  /// For a bug of the shipped corpus: the path of its case there.
  std::string reproducer;

  bool isShipped() const { return !reproducer.empty(); }
  bool operator==(const BugLink &) const = default;
};

nlohmann::ordered_json toJson(const BugLink &citation);

/// One folder of a campaign's `findings/` or `inconclusive/`.
struct Finding {
  std::string id;
  Report original;
  /// The smallest case so far that shows the same bug.
  std::optional<Report> reduced;
  /// Whether the reducer has yet to finish with it.
  bool reductionPending = true;
  /// The cases that showed it.
  uint64_t count = 1;
  uint64_t seed = 0;
  /// How far the campaign was when it first showed.
  uint64_t firstCase = 0;
  double firstSeconds = 0;
  /// The id of the finding that stands for this one's bug.
  std::optional<std::string> duplicateOf;
  std::optional<BugLink> known;
  /// The part of `count` that `merge` took from each campaign's finding.
  std::map<std::string, uint64_t> merged;
  /// Its cases passed when a campaign last tried them. No failure is then taken
  /// for its bug.
  bool fixed = false;
  /// How often they have failed again after that.
  uint64_t comebacks = 0;
  /// The part of `count` that has only its culprit in common with it so far.
  uint64_t unconfirmed = 0;

  const Report &smallest() const { return reduced ? *reduced : original; }
  CaseVersion smallestVersion() const {
    return reduced ? CaseVersion::Reduced : CaseVersion::Original;
  }
  bool isReduced() const { return reduced && !reductionPending; }
  Fingerprint fingerprint() const {
    return fingerprintOf(smallest(), isReduced());
  }
  /// It is a known bug, or the baseline has it too.
  bool isExpected() const { return known || original.judgement.isOld(); }
  bool isNew() const { return !duplicateOf && !isExpected(); }
};

/// Reads a folder of this release or an earlier one. Of a case's runs, a folder
/// keeps the one in Judgement::inputs. Errors name the file and its fault.
llvm::Expected<Finding> readFinding(const std::filesystem::path &folder);

/// Whether the folder is a finding's, whole or not.
bool isFindingFolder(const std::filesystem::path &folder);

/// Hears of a file or folder that cannot be read, and why. Reading goes on
/// without it, unless this fails.
using OnDamage = llvm::function_ref<llvm::Error(const std::filesystem::path &,
                                                llvm::StringRef cause)>;

/// The findings in the folders directly below `parent`, oldest first; none if
/// it does not exist. Without `onDamage`, a damaged one is an error.
llvm::Expected<std::vector<Finding>>
readFindings(const std::filesystem::path &parent, OnDamage onDamage = nullptr);

/// An OnDamage for a reader: it says so on standard error.
llvm::Error skipDamaged(const std::filesystem::path &path,
                        llvm::StringRef cause);

/// Whether a finding's folder may hold a file of that name that is our own.
bool isFindingFile(llvm::StringRef name);

/// Every file of the folder, `report.json` last. A case without a conclusion
/// has no `reduced.mlir`, `report.md` or `reproduce.sh`.
std::vector<ReportFile> filesOf(const Finding &finding);

/// Writes filesOf(finding) into a new folder or over an old one, each file in
/// one step. What a user added to the folder or to `report.json` stays.
llvm::Error writeFinding(const std::filesystem::path &folder,
                         const Finding &finding);

/// Adds to the counts in a folder's `report.json`, and touches nothing else.
llvm::Error raiseCount(const std::filesystem::path &folder, uint64_t cases,
                       uint64_t unconfirmed = 0);

/// The contents of `report.json`.
nlohmann::ordered_json toJson(const Finding &finding);

} // namespace shapefuzz
