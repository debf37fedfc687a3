#include "fuzz/readers/harness.h"
#include "reports/campaign/campaign_report.h"
#include "reports/known_bugs.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

#include <fstream>
#include <nlohmann/json.hpp>

namespace shapefuzz {

namespace fs = std::filesystem;
using llvm::createStringError;
using llvm::StringRef;

namespace {

constexpr const char *kStatistics = "stats.json";
constexpr const char *kKnownBugs = "known-bugs.json";

using Files = std::map<std::string, std::string>;

bool isPlainName(StringRef name) {
  return !name.empty() && name.size() < 64 && llvm::isAlpha(name.front()) &&
         llvm::all_of(
             name,
             [](char c) { return llvm::isAlnum(c) || c == '-' || c == '.'; });
}

Files unpack(StringRef archive) {
  Files files;
  archive.consume_front("//--- ");
  for (StringRef part : llvm::split(archive, "\n//--- "))
    if (auto [name, contents] = part.split('\n'); isPlainName(name))
      files[name.str()] = contents;
  return files;
}

Files storedForm(const Finding &finding) {
  Files files;
  for (ReportFile &file : filesOf(finding))
    files[file.name] = std::move(file.contents);
  return files;
}

/// Through a folder that is gone afterwards.
llvm::Expected<Finding> readAsFinding(const Files &files) {
  llvm::SmallString<128> made;
  if (std::error_code error =
          llvm::sys::fs::createUniqueDirectory("shapefuzz-finding", made))
    return llvm::errorCodeToError(error);
  fs::path folder = made.c_str();
  llvm::scope_exit remove([&] { fs::remove_all(folder); });
  for (const auto &[name, contents] : files)
    std::ofstream(folder / name) << contents;
  return readFinding(folder);
}

llvm::Error checkRewriting(const Finding &finding) {
  Files written = storedForm(finding);
  llvm::Expected<Finding> again = readAsFinding(written);
  if (!again)
    return again.takeError();
  if (storedForm(*again) != written)
    return createStringError("the finding changes on its way through a folder");
  return llvm::Error::success();
}

llvm::Error checkRewriting(const Statistics &statistics) {
  llvm::Expected<Statistics> again =
      parseStatistics(formatJson(toJson(statistics)));
  if (!again)
    return again.takeError();
  if (toJson(*again) != toJson(statistics))
    return createStringError("the totals change on their way through a file");
  return llvm::Error::success();
}

llvm::Error checkBecomesKnown(const Finding &finding, StringRef knownBugs) {
  std::optional<std::string> text = llvm::expectedToOptional(
      addKnownBug(knownBugs, finding, {.link = "a link"}));
  if (!text)
    return llvm::Error::success();
  llvm::Expected<KnownBugs> bugs = parseKnownBugs(*text);
  if (!bugs)
    return bugs.takeError();
  if (!findKnownBug(*bugs, finding, fingerprintOf(finding.smallest())))
    return createStringError("the finding does not match its own entry");
  return llvm::Error::success();
}

llvm::Error checkFormats(const CampaignReport &report) {
  for (const std::string &text :
       {formatText(report), formatMarkdown(report), formatHtml(report),
        formatJunit(report), formatJson(toJson(report))})
    if (!llvm::json::isUTF8(text) ||
        text.find_first_of(std::string_view("\0\x1b", 2)) != std::string::npos)
      return createStringError("raw bytes reach a report");
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Reading> exerciseReport(StringRef bytes) {
  Files files = unpack(bytes);
  bool refused = false;
  auto take = [&](const char *name, auto read) {
    decltype(llvm::expectedToOptional(read(""))) value;
    if (files.contains(name)) {
      value = llvm::expectedToOptional(read(files[name]));
      refused |= !value;
    }
    return value;
  };
  CampaignReport report{.statistics = take(kStatistics, parseStatistics)};
  std::optional<KnownBugs> knownBugs = take(kKnownBugs, parseKnownBugs);
  std::optional<Finding> finding =
      take(kReportFile, [&](StringRef) { return readAsFinding(files); });

  if (report.statistics)
    if (llvm::Error error = checkRewriting(*report.statistics))
      return error;
  if (finding) {
    if (llvm::Error error = checkRewriting(*finding))
      return error;
    if (llvm::Error error = checkBecomesKnown(*finding, files[kKnownBugs]))
      return error;
    if (isFinding(finding->original.judgement.verdict))
      report.bugs = groupFindings({*finding});
    else
      report.inconclusive = {*finding};
  }
  if (report.statistics || finding)
    if (llvm::Error error = checkFormats(report))
      return error;
  return !refused && (report.statistics || knownBugs || finding)
             ? Reading::Taken
             : Reading::Refused;
}

} // namespace shapefuzz
