#include "fuzz/campaign/campaign_folder.h"

#include "core/files.h"
#include "reports/quoting.h"
#include "llvm/Support/FileSystem.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>

namespace shapefuzz {

namespace fs = std::filesystem;

namespace {

constexpr const char *kDraftFolder = ".draft";
constexpr const char *kLockFile = ".lock";

bool isThere(const fs::path &path) {
  return llvm::sys::fs::exists(path.native());
}

llvm::Error move(const fs::path &from, const fs::path &to) {
  std::error_code error;
  fs::rename(from, to, error);
  return error ? llvm::createFileError(to.native(), error)
               : llvm::Error::success();
}

const char *nameOf(CampaignFolder::Subfolder subfolder) {
  return std::array{kFindingsFolder, kInconclusiveFolder,
                    kSamplesFolder}[llvm::to_underlying(subfolder)];
}

/// Only a kill in the middle of a write leaves a draft of ours.
llvm::Error checkDraftIsOurs(const fs::path &root) {
  fs::path draft = root / kDraftFolder;
  std::error_code error;
  fs::file_status status = fs::symlink_status(draft, error);
  if (!fs::exists(status))
    return llvm::Error::success();
  auto refuse = [](const fs::path &file) {
    return llvm::createStringError(
        "'" + file.native() + "' is in the way: a campaign clears " +
        kDraftFolder + " for its own use; move it, or choose another --out");
  };
  if (!fs::is_directory(status))
    return refuse(draft);
  bool hasRun = isThere(root / kLockFile) || isThere(root / kStatisticsFile);
  for (const fs::directory_entry &file : fs::directory_iterator(draft, error))
    if (!hasRun || !file.is_regular_file() ||
        !isFindingFile(file.path().filename().native()))
      return refuse(file);
  return llvm::Error::success();
}

llvm::Expected<std::unique_ptr<llvm::raw_fd_ostream>>
takeLock(const fs::path &root) {
  fs::path file = root / kLockFile;
  int fd = -1;
  if (std::error_code error = llvm::sys::fs::openFileForWrite(
          file.native(), fd, llvm::sys::fs::CD_OpenAlways))
    return llvm::createFileError(file.native(), error);
  auto lock = std::make_unique<llvm::raw_fd_ostream>(fd, /*shouldClose=*/true);
  // LLVM's function gives one error for a lock that is taken and for a file
  // system that has none.
  flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
  if (fcntl(fd, F_SETLK, &whole) == 0)
    return lock;
  if (errno == EAGAIN || errno == EACCES)
    return llvm::createStringError("another campaign is running in '" +
                                   root.native() + "'; choose another --out");
  return llvm::createStringError("cannot lock '" + file.native() +
                                 "': " + strerror(errno));
}

llvm::Error setAside(const fs::path &root, const fs::path &path,
                     llvm::StringRef cause) {
  fs::path wanted = root / kDamagedFolder / path.lexically_relative(root);
  fs::path free = wanted;
  for (unsigned copy = 2; isThere(free); ++copy)
    free = wanted.native() + "." + std::to_string(copy);
  if (llvm::Error error = makeFolder(free.parent_path().native()))
    return error;
  if (llvm::Error error = move(path, free))
    return error;
  llvm::errs() << oneLine("shapefuzz: warning: set aside as '" + free.native() +
                          "', since it is damaged: " + cause.str())
               << "\n";
  return llvm::Error::success();
}

} // namespace

llvm::Expected<CampaignFolder> CampaignFolder::open(const fs::path &root) {
  if (llvm::Error error = checkDraftIsOurs(root))
    return error;
  if (llvm::Error error = makeFolder((root / kFindingsFolder).native()))
    return error;
  auto lock = takeLock(root);
  if (!lock)
    return lock.takeError();
  auto onDamage = [&](const fs::path &path, llvm::StringRef cause) {
    return setAside(root, path, cause);
  };
  llvm::Expected<CampaignFolder> campaign = view(root, onDamage);
  if (!campaign)
    return campaign;
  campaign->lock = std::move(*lock);
  for (Subfolder subfolder :
       {Subfolder::Findings, Subfolder::Inconclusive, Subfolder::Samples})
    if (llvm::Error error = campaign->read(subfolder, onDamage).takeError())
      return error;
  if (llvm::Error error = campaign->clearLeftovers())
    return error;
  campaign->reserve = DiskReserve(root);

  return campaign;
}

llvm::Expected<CampaignFolder> CampaignFolder::view(const fs::path &root,
                                                    OnDamage onDamage) {
  CampaignFolder campaign;
  campaign.root = root;
  fs::path file = root / kStatisticsFile;
  if (!isThere(file))
    return campaign;
  llvm::Expected<std::string> text = readFile(file.native());
  if (!text)
    return text.takeError();
  if (llvm::Error error =
          parseStatistics(*text).moveInto(campaign.statistics)) {
    error = llvm::createFileError(file.native(), std::move(error));
    // Whole JSON is a later release's, or not ours at all.
    if (!onDamage || nlohmann::json::accept(*text))
      return error;
    if (llvm::Error failure = onDamage(file, toString(std::move(error))))
      return failure;
  }
  return campaign;
}

fs::path CampaignFolder::pathOf(Subfolder subfolder, llvm::StringRef id) const {
  return root / nameOf(subfolder) / id.str();
}

bool CampaignFolder::has(Subfolder subfolder, llvm::StringRef id) const {
  return isThere(pathOf(subfolder, id));
}

size_t CampaignFolder::count(Subfolder subfolder) const {
  std::error_code absent;
  return std::distance(fs::directory_iterator(root / nameOf(subfolder), absent),
                       {});
}

llvm::Expected<std::vector<Finding>>
CampaignFolder::read(Subfolder subfolder, OnDamage onDamage) const {
  llvm::Expected<std::vector<Finding>> findings =
      readFindings(root / nameOf(subfolder), onDamage);
  if (findings)
    for (const Finding &finding : *findings)
      if (!llvm::all_of(finding.id, llvm::isAlnum) || finding.id.empty() ||
          !has(subfolder, finding.id))
        return llvm::createFileError(
            (root / nameOf(subfolder)).native(),
            llvm::createStringError("the finding with the id '" + finding.id +
                                    "' is not in a folder of that name; rename "
                                    "its folder or move it away"));
  return findings;
}

llvm::Expected<fs::path> CampaignFolder::clearDraft() const {
  fs::path draft = root / kDraftFolder;
  std::error_code error;
  fs::remove_all(draft, error);
  if (error)
    return llvm::createFileError(draft.native(), error);
  return draft;
}

/// What a kill in the middle of a write has left.
llvm::Error CampaignFolder::clearLeftovers() const {
  std::vector<fs::path> leftovers;
  std::error_code error;
  for (fs::recursive_directory_iterator file(root, error), end;
       !error && file != end; file.increment(error)) {
    // Other campaigns may be writing there.
    if (file.depth() == 0 &&
        !llvm::is_contained(
            {kFindingsFolder, kInconclusiveFolder, kSamplesFolder},
            llvm::StringRef(file->path().filename().native())))
      file.disable_recursion_pending();
    if (file->path().extension().native().starts_with(".temp-stream-"))
      leftovers.push_back(*file);
  }
  for (const fs::path &leftover : leftovers)
    fs::remove(leftover, error);
  return clearDraft().takeError();
}

llvm::Error CampaignFolder::write(Subfolder subfolder,
                                  const Finding &finding) const {
  return reserve.write([&] { return writeOnce(subfolder, finding); });
}

llvm::Error CampaignFolder::countRepeat(Subfolder subfolder, llvm::StringRef id,
                                        bool isUnconfirmed) const {
  return reserve.write(
      [&] { return raiseCount(pathOf(subfolder, id), 1, isUnconfirmed); });
}

llvm::Error CampaignFolder::writeOnce(Subfolder subfolder,
                                      const Finding &finding) const {
  fs::path folder = pathOf(subfolder, finding.id);
  if (isThere(folder))
    return writeFinding(folder, finding);
  llvm::Expected<fs::path> draft = clearDraft();
  if (!draft)
    return draft.takeError();
  if (llvm::Error error = makeFolder(folder.parent_path().native()))
    return error;
  if (llvm::Error error = writeFinding(*draft, finding))
    return error;
  if (llvm::Error error = move(*draft, folder))
    return error;
  return syncFolder(folder.parent_path().native());
}

llvm::Error CampaignFolder::removeSample(llvm::StringRef id) const {
  llvm::Expected<fs::path> draft = clearDraft();
  if (!draft)
    return draft.takeError();
  if (llvm::Error error = move(pathOf(Subfolder::Samples, id), *draft))
    return error;
  return clearDraft().takeError();
}

llvm::Error CampaignFolder::saveStatistics() const {
  return reserve.write([&] {
    return replaceFile((root / kStatisticsFile).native(),
                       formatJson(toJson(statistics)));
  });
}

} // namespace shapefuzz
