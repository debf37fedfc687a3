#include "replay/subjects.h"

#include "replay/corpus.h"
#include "reports/campaign/campaign_report.h"
#include "llvm/Support/FileSystem.h"

namespace shapefuzz {

namespace fs = std::filesystem;
using Subjects = std::vector<ReplaySubject>;

namespace {

/// A shipped bug is nothing that the user has accepted.
bool isAccepted(const Finding &finding) {
  return finding.known && !finding.known->isShipped();
}

llvm::Error addFinding(const fs::path &folder, const Finding &finding,
                       bool known, Subjects &subjects) {
  if (!isFinding(finding.original.judgement.verdict))
    return llvm::createStringError(
        "'" + folder.native() +
        "' holds a case without a conclusion, and no finding");
  ReplaySubject &subject =
      subjects.emplace_back(ReplaySubject{.path = folder, .isOpen = !known});
  llvm::Error error =
      RegressionCase::of(finding.smallest()).moveInto(subject.regression);
  if (!error && finding.reduced)
    error = RegressionCase::of(finding.original).moveInto(subject.unreduced);
  return error ? llvm::createFileError(folder.native(), std::move(error))
               : llvm::Error::success();
}

llvm::Error addFindings(const fs::path &parent, Subjects &subjects) {
  llvm::Expected<std::vector<Finding>> findings = readFindings(parent);
  if (!findings)
    return findings.takeError();
  for (const Bug &bug : groupFindings(std::move(*findings))) {
    std::vector<Finding> members = bug.duplicates;
    members.insert(members.begin(), bug.finding);
    for (const Finding &finding : members)
      if (llvm::Error error = addFinding(
              parent / finding.id, finding,
              isAccepted(bug.finding) || isAccepted(finding), subjects))
        return error;
  }
  return llvm::Error::success();
}

bool isFolder(const fs::path &path) {
  return llvm::sys::fs::is_directory(path.native());
}

bool isCampaign(const fs::path &path) {
  return llvm::sys::fs::exists((path / kStatisticsFile).native());
}

llvm::Error addTree(const fs::path &path, Subjects &subjects) {
  if (!isFolder(path))
    return readRegressionCase(path).moveInto(
        subjects.emplace_back(ReplaySubject{path}).regression);
  if (isFindingFolder(path)) {
    llvm::Expected<Finding> finding = readFinding(path);
    return finding ? addFinding(path, *finding, isAccepted(*finding), subjects)
                   : finding.takeError();
  }
  if (isCampaign(path))
    return addFindings(path / kFindingsFolder, subjects);
  std::error_code error;
  std::set<fs::path> entries(fs::directory_iterator(path, error),
                             fs::directory_iterator());
  if (error)
    return llvm::createFileError(path.native(), error);
  for (const fs::path &entry : entries)
    if (!entry.filename().native().starts_with('.') &&
        (isFolder(entry) || entry.extension() == ".mlir"))
      if (llvm::Error failure = addTree(entry, subjects))
        return failure;
  return llvm::Error::success();
}

} // namespace

llvm::Error addSubjects(const fs::path &path, Subjects &subjects) {
  size_t before = subjects.size();
  if (llvm::Error error = addTree(path, subjects))
    return error;
  // A campaign may well have found nothing; any other empty folder is a slip.
  if (subjects.size() == before && !isCampaign(path) &&
      !isCampaign(path / ".."))
    return llvm::createStringError(
        "there is no regression case or finding in '" + path.native() + "'");
  return llvm::Error::success();
}

llvm::Expected<std::vector<Replay>> replaySubject(const ReplaySubject &subject,
                                                  Replayer &replayer) {
  llvm::Expected<std::vector<Replay>> replays =
      replayer.replay(subject.regression);
  auto isFixed = [](const Replay &replay) {
    return replay.change == Change::Fixed;
  };
  if (!replays || !subject.unreduced || llvm::none_of(*replays, isFixed))
    return replays;
  llvm::Expected<std::vector<Replay>> originals =
      replayer.replay(*subject.unreduced);
  if (!originals)
    return originals.takeError();
  for (auto [replay, original] : llvm::zip(*replays, *originals))
    if (isFixed(replay) && original.change == Change::StillFails) {
      replay = original;
      replay.message = "only the unreduced case fails: " + replay.message;
    }
  return replays;
}

} // namespace shapefuzz
