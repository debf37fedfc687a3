#include "core/files.h"
#include "fuzz/campaign/campaign_folder.h"
#include "reports/campaign/campaign_report.h"
#include "reports/issue_text.h"
#include "tools/commands.h"
#include "llvm/Support/FileSystem.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

namespace fs = std::filesystem;

namespace {

llvm::Expected<std::optional<Statistics>>
readStatistics(const fs::path &folder) {
  bool isThere = llvm::sys::fs::exists((folder / kStatisticsFile).native());
  llvm::Expected<CampaignFolder> campaign = CampaignFolder::view(
      folder, [&](const fs::path &file, llvm::StringRef cause) {
        isThere = false;
        return skipDamaged(file, cause);
      });
  if (!campaign)
    return campaign.takeError();
  return isThere ? std::optional(campaign->statistics) : std::nullopt;
}

/// Whether `output` is a file that a campaign or a finding consists of.
bool belongsToCampaign(const fs::path &output, const fs::path &folder) {
  std::error_code absent;
  fs::path file = fs::canonical(output, absent);
  if (absent)
    return false;
  fs::path parent = file.parent_path();
  if (isFindingFolder(parent) && isFindingFile(file.filename().native()))
    return true;
  return fs::equivalent(file, folder / kStatisticsFile, absent) ||
         fs::equivalent(parent, folder / kCorpusFolder, absent) ||
         fs::equivalent(parent, folder / kMergedFolder, absent);
}

/// Takes no lock, so the campaign may be running.
llvm::Expected<CampaignReport> readCampaign(const fs::path &folder) {
  CampaignReport report{.name = folder};
  if (isFindingFolder(folder)) {
    llvm::Expected<Finding> finding = readFinding(folder);
    if (!finding)
      return finding.takeError();
    if (isFinding(finding->original.judgement.verdict))
      report.bugs = {{*finding}};
    else
      report.inconclusive = {*finding};
    return report;
  }
  if (llvm::Error error = readStatistics(folder).moveInto(report.statistics))
    return error;
  if (!report.statistics &&
      !llvm::sys::fs::is_directory((folder / kFindingsFolder).native()))
    return llvm::createStringError("there is no campaign or finding in '" +
                                   folder.native() + "': it has no " +
                                   kStatisticsFile + " and no " + kReportFile);
  llvm::Expected<std::vector<Finding>> findings =
      readFindings(folder / kFindingsFolder, skipDamaged);
  if (!findings)
    return findings.takeError();
  report.bugs = groupFindings(std::move(*findings));
  if (llvm::Error error =
          readFindings(folder / kInconclusiveFolder, skipDamaged)
              .moveInto(report.inconclusive))
    return error;
  return report;
}

std::string formatAs(ReportFormat format, const CampaignReport &report) {
  const Finding *only = isFindingFolder(report.name) && !report.bugs.empty()
                            ? &report.bugs.front().finding
                            : nullptr;
  switch (format) {
  case ReportFormat::Text:
    return only ? formatText(only->smallest()) : formatText(report);
  case ReportFormat::Markdown:
    return only ? formatIssue(*only) : formatMarkdown(report);
  case ReportFormat::Html:
    return formatHtml(report);
  case ReportFormat::Junit:
    return formatJunit(report);
  }
  llvm_unreachable("not a format");
}

} // namespace

CommandResult reportCommand(const ReportArguments &arguments) {
  bool toFile = !arguments.outputFile.empty() && arguments.outputFile != "-";
  if (arguments.json && !toFile && arguments.format != ReportFormat::Text)
    return llvm::createStringError(
        "--json takes standard output, so --format needs -o FILE");
  if (toFile && belongsToCampaign(arguments.outputFile, arguments.file))
    return llvm::createStringError("-o " + arguments.outputFile +
                                   " would overwrite the input");
  llvm::Expected<CampaignReport> report = readCampaign(arguments.file);
  if (!report)
    return report.takeError();
  if (toFile)
    if (llvm::Error error = writeFile(arguments.outputFile,
                                      formatAs(arguments.format, *report)))
      return error;
  if (arguments.json)
    llvm::outs() << formatJson(toJson(*report));
  else if (!toFile)
    llvm::outs() << formatAs(arguments.format, *report);
  return ExitStatus::Fine;
}

} // namespace shapefuzz
