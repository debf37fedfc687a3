#include "fuzz/campaign/campaign_folder.h"

#include "core/files.h"
#include "llvm/Support/FileSystem.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

namespace fs = std::filesystem;

namespace {

bool isThere(const fs::path &path) {
  return llvm::sys::fs::exists(path.native());
}

llvm::Error move(const fs::path &from, const fs::path &to) {
  std::error_code error;
  fs::rename(from, to, error);
  return error ? llvm::createFileError(to.native(), error)
               : llvm::Error::success();
}

const char *nameOf(CampaignFolder::Shelf shelf) {
  return std::array{kFindingsFolder, kInconclusiveFolder,
                    kSamplesFolder}[llvm::to_underlying(shelf)];
}

} // namespace

llvm::Expected<CampaignFolder> CampaignFolder::open(const fs::path &root) {
  if (llvm::Error error = makeFolder((root / kFindingsFolder).native()))
    return error;
  int fd = -1;
  if (std::error_code error =
          llvm::sys::fs::openFileForWrite((root / ".lock").native(), fd))
    return llvm::createFileError(root.native(), error);
  auto lock = std::make_unique<llvm::raw_fd_ostream>(fd, /*shouldClose=*/true);
  if (llvm::sys::fs::tryLockFile(fd))
    return llvm::createStringError("another campaign is running in '" +
                                   root.native() + "'; choose another --out");
  llvm::Expected<CampaignFolder> campaign = view(root);
  if (!campaign)
    return campaign;
  campaign->lock = std::move(lock);
  if (llvm::Error error = campaign->clearLeftovers())
    return error;
  campaign->reserve = DiskReserve(root);

  return campaign;
}

llvm::Expected<CampaignFolder> CampaignFolder::view(const fs::path &root) {
  CampaignFolder campaign;
  campaign.root = root;
  if (fs::path file = root / kStatisticsFile; isThere(file)) {
    llvm::Expected<std::string> text = readFile(file.native());
    if (!text)
      return text.takeError();
    if (llvm::Error error =
            parseStatistics(*text).moveInto(campaign.statistics))
      return llvm::createFileError(file.native(), std::move(error));
  }
  return campaign;
}

fs::path CampaignFolder::pathOf(Shelf shelf, llvm::StringRef id) const {
  return root / nameOf(shelf) / id.str();
}

bool CampaignFolder::has(Shelf shelf, llvm::StringRef id) const {
  return isThere(pathOf(shelf, id));
}

size_t CampaignFolder::count(Shelf shelf) const {
  std::error_code absent;
  return std::distance(fs::directory_iterator(root / nameOf(shelf), absent),
                       {});
}

llvm::Expected<std::vector<Finding>> CampaignFolder::read(Shelf shelf) const {
  llvm::Expected<std::vector<Finding>> findings =
      readFindings(root / nameOf(shelf));
  if (findings)
    for (const Finding &finding : *findings)
      if (!llvm::all_of(finding.id, llvm::isAlnum) || finding.id.empty() ||
          !has(shelf, finding.id))
        return llvm::createFileError(
            (root / nameOf(shelf)).native(),
            llvm::createStringError("the finding with the id '" + finding.id +
                                    "' is not in a folder of that name; rename "
                                    "its folder or move it away"));
  return findings;
}

llvm::Expected<fs::path> CampaignFolder::clearDraft() const {
  fs::path draft = root / ".draft";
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

llvm::Error CampaignFolder::write(Shelf shelf, const Finding &finding) const {
  return reserve.write([&] { return writeOnce(shelf, finding); });
}

llvm::Error CampaignFolder::countRepeat(Shelf shelf, llvm::StringRef id) const {
  return reserve.write([&] { return raiseCount(pathOf(shelf, id)); });
}

llvm::Error CampaignFolder::writeOnce(Shelf shelf,
                                      const Finding &finding) const {
  fs::path folder = pathOf(shelf, finding.id);
  if (isThere(folder))
    return writeFinding(folder, finding);
  llvm::Expected<fs::path> draft = clearDraft();
  if (!draft)
    return draft.takeError();
  if (llvm::Error error = makeFolder(folder.parent_path().native()))
    return error;
  if (llvm::Error error = writeFinding(*draft, finding))
    return error;
  return move(*draft, folder);
}

llvm::Error CampaignFolder::removeSample(llvm::StringRef id) const {
  llvm::Expected<fs::path> draft = clearDraft();
  if (!draft)
    return draft.takeError();
  if (llvm::Error error = move(pathOf(Shelf::Samples, id), *draft))
    return error;
  return clearDraft().takeError();
}

llvm::Error CampaignFolder::saveStatistics() const {
  return reserve.write([&] {
    return writeFile((root / kStatisticsFile).native(),
                     formatJson(toJson(statistics)));
  });
}

} // namespace shapefuzz
