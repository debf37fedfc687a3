#include "fuzz/campaign/campaign_folder.h"

#include "core/files.h"
#include "reports/signature.h"
#include "llvm/Support/FileSystem.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

namespace {

constexpr const char *kReport = "report.json";

bool isThere(const fs::path &path) {
  return llvm::sys::fs::exists(path.native());
}

llvm::Error raiseCount(const fs::path &file) {
  llvm::Expected<std::string> text = readFile(file.native());
  if (!text)
    return text.takeError();
  Json json = Json::parse(*text, nullptr, /*allow_exceptions=*/false);
  if (!json.is_object() || !json["count"].is_number_unsigned())
    return llvm::createFileError(
        file.native(), llvm::createStringError(
                           "not a report; mend it or move its folder away"));
  json["count"] = json["count"].get<uint64_t>() + 1;
  return writeFile(file.native(), formatJson(json));
}

/// Fills `draft`, then moves it to `folder`.
llvm::Error publish(llvm::ArrayRef<ReportFile> files, const fs::path &draft,
                    const fs::path &folder) {
  std::error_code error;
  fs::remove_all(draft, error);
  if (llvm::Error failure =
          llvm::joinErrors(makeFolder(draft.native()),
                           makeFolder(folder.parent_path().native())))
    return failure;
  for (const ReportFile &file : files)
    if (llvm::Error failure =
            writeFile((draft / file.name).native(), file.contents))
      return failure;
  fs::rename(draft, folder, error);
  return error ? llvm::createFileError(folder.native(), error)
               : llvm::Error::success();
}

} // namespace

llvm::Expected<CampaignFolder> CampaignFolder::open(const fs::path &root) {
  if (llvm::Error error = makeFolder((root / kFindingsFolder).native()))
    return error;
  CampaignFolder campaign;
  campaign.root = root;
  int fd = -1;
  if (std::error_code error =
          llvm::sys::fs::openFileForWrite((root / ".lock").native(), fd))
    return llvm::createFileError(root.native(), error);
  campaign.lock =
      std::make_unique<llvm::raw_fd_ostream>(fd, /*shouldClose=*/true);
  if (llvm::sys::fs::tryLockFile(fd))
    return llvm::createStringError("another campaign is running in '" +
                                   root.native() + "'; choose another --out");

  if (fs::path file = root / kStatisticsFile; isThere(file)) {
    llvm::Expected<std::string> text = readFile(file.native());
    if (!text)
      return text.takeError();
    if (llvm::Error error =
            parseStatistics(*text).moveInto(campaign.statistics))
      return llvm::createFileError(file.native(), std::move(error));
  }
  // The folders are the record: the statistics may be older than the last one.
  std::error_code error;
  campaign.statistics.findings =
      llvm::count_if(fs::directory_iterator(root / kFindingsFolder, error),
                     [](const fs::directory_entry &entry) {
                       return isThere(entry.path() / kReport);
                     });
  return campaign;
}

llvm::Expected<CampaignFolder::Entry>
CampaignFolder::record(const Report &report, uint64_t seed) {
  std::string id = signatureOf(report.judgement);
  bool finding = isFinding(report.judgement.verdict);
  fs::path folder =
      root / (finding ? kFindingsFolder : kInconclusiveFolder) / id;
  if (isThere(folder)) {
    if (llvm::Error error = raiseCount(folder / kReport))
      return error;
    return Entry{folder, false};
  }

  Json json = {{"id", id}};
  json.update(toStoredJson(report));
  json.update({{"count", 1},
               {"seed", seed},
               {"first_case", statistics.cases},
               {"first_seconds", statistics.seconds}});
  std::vector<ReportFile> files = filesOf(report);
  files.push_back({kReport, formatJson(json)});
  if (llvm::Error error = publish(files, root / ".draft", folder))
    return error;
  statistics.findings += finding;
  return Entry{folder, true};
}

llvm::Error CampaignFolder::saveStatistics() const {
  return writeFile((root / kStatisticsFile).native(),
                   formatJson(toJson(statistics)));
}

} // namespace shapefuzz
