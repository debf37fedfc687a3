#include "reports/finding.h"

#include "core/files.h"
#include "reports/issue_text.h"
#include "reports/json_reading.h"
#include "reports/report_reader.h"
#include "reports/stock/script.h"
#include "llvm/Support/FileSystem.h"

#include "reports/quoting.h"
#include "llvm/Support/Regex.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

char DamagedError::ID;

namespace {

llvm::Error damaged(const fs::path &folder, const llvm::Twine &cause) {
  return llvm::make_error<DamagedError>(folder, cause);
}

llvm::Expected<Json> readJson(const fs::path &folder) try {
  fs::path file = folder / kReportFile;
  if (llvm::sys::fs::is_directory(folder.native()) &&
      !llvm::sys::fs::exists(file.native()))
    return damaged(file, "it is missing");
  llvm::Expected<std::string> text = readFile(file.native());
  if (!text)
    return text.takeError();
  Json json = parseJson(*text);
  if (json.at("format_version") != kFormatVersion)
    return llvm::createFileError(
        file.native(), llvm::createStringError("its format version is " +
                                               json["format_version"].dump() +
                                               ", and this release reads " +
                                               std::to_string(kFormatVersion)));
  for (const char *key : {"count", "seed", "first_case"})
    if (!json.at(key).is_number_unsigned())
      return damaged(file, llvm::Twine("not a report: '") + key +
                               "' is no natural number");
  return json;
} catch (const std::length_error &error) {
  return llvm::createFileError((folder / kReportFile).native(),
                               llvm::createStringError(error.what()));
} catch (const std::exception &error) {
  return damaged(folder / kReportFile,
                 llvm::Twine("not a report: ") + error.what());
}

llvm::Error writeJson(const fs::path &folder, const Json &json) {
  return replaceFile((folder / kReportFile).native(), formatJson(json));
}

llvm::Error write(const fs::path &folder, const ReportFile &file) {
  fs::path path = folder / file.name;
  if (llvm::Error error = replaceFile(path.native(), file.contents))
    return error;
  std::error_code error;
  if (file.executable)
    fs::permissions(path,
                    fs::perms::owner_exec | fs::perms::group_exec |
                        fs::perms::others_exec,
                    fs::perm_options::add, error);
  return error ? llvm::createFileError(path.native(), error)
               : llvm::Error::success();
}

/// Leaves a folder that is whole without its reduced case, so that a kill while
/// the next is written cannot pair one case's files with another's report.
llvm::Error dropReducedCase(const fs::path &folder, Json &json) {
  if (!json.contains("reduced"))
    return llvm::Error::success();
  CaseFiles names(CaseVersion::Reduced);
  std::vector<std::string> stale = {names.before, names.after,
                                    names.compilerInput, names.tuningSpec,
                                    names.expected};
  for (size_t argument = 0;
       llvm::sys::fs::exists((folder / names.input(argument)).native());
       ++argument)
    stale.push_back(names.input(argument));
  json.erase("reduced");
  json["reduction_pending"] = true;
  if (llvm::Error error = writeJson(folder, json))
    return error;
  for (const std::string &name : stale)
    if (std::error_code error = llvm::sys::fs::remove((folder / name).native()))
      return llvm::createFileError((folder / name).native(), error);
  return llvm::Error::success();
}

} // namespace

Json toJson(const BugLink &citation) {
  Json json = {{"name", citation.name}, {"link", citation.link}};
  if (citation.isShipped())
    json["reproducer"] = citation.reproducer;
  return json;
}

Json toJson(const Finding &finding) {
  Json json = {{"id", finding.id}};
  json.update(toStoredJson(finding.original));
  json.update({{"count", finding.count},
               {"seed", finding.seed},
               {"first_case", finding.firstCase},
               {"first_seconds", finding.firstSeconds}});
  if (finding.duplicateOf)
    json["duplicate_of"] = *finding.duplicateOf;
  if (finding.known)
    json["known"] = toJson(*finding.known);
  if (finding.unconfirmed > 0)
    json["unconfirmed"] = finding.unconfirmed;
  if (finding.fixed)
    json["fixed"] = true;
  if (finding.comebacks > 0)
    json["comebacks"] = finding.comebacks;
  if (!finding.merged.empty())
    json["merged"] = finding.merged;
  if (isFinding(finding.original.judgement.verdict))
    json["reduction_pending"] = finding.reductionPending;
  if (finding.reduced)
    json["reduced"] = toStoredJson(*finding.reduced, CaseVersion::Reduced);
  return json;
}

llvm::Expected<Finding> readFinding(const fs::path &folder) try {
  llvm::Expected<Json> json = readJson(folder);
  if (!json)
    return json.takeError();
  Finding finding{.id = json->at("id"),
                  .reductionPending = json->value("reduction_pending", true),
                  .count = json->at("count"),
                  .seed = json->at("seed"),
                  .firstCase = json->at("first_case"),
                  .firstSeconds = secondsOf(json->at("first_seconds")),
                  .fixed = json->value("fixed", Json()) == true,
                  .comebacks = naturalOf(json->value("comebacks", Json(0))),
                  .unconfirmed =
                      naturalOf(json->value("unconfirmed", Json(0)))};
  if (json->contains("duplicate_of"))
    finding.duplicateOf = json->at("duplicate_of").get<std::string>();
  if (auto known = json->find("known"); known != json->end())
    finding.known = BugLink{known->at("name"), known->at("link"),
                            known->value("reproducer", "")};
  const Json merged = json->value("merged", Json::object());
  for (const auto &[origin, count] : merged.get_ref<const Json::object_t &>())
    finding.merged[origin] = naturalOf(count);
  if (llvm::Error error = readReport(*json, folder, CaseVersion::Original)
                              .moveInto(finding.original))
    return damaged(folder, toString(std::move(error)));
  if (json->contains("reduced") &&
      isFinding(finding.original.judgement.verdict))
    if (llvm::Error error =
            readReport(json->at("reduced"), folder, CaseVersion::Reduced)
                .moveInto(finding.reduced))
      return damaged(folder, toString(std::move(error)));
  return finding;
} catch (const std::exception &error) {
  return damaged(folder / kReportFile, error.what());
}

bool isFindingFolder(const fs::path &folder) {
  return llvm::sys::fs::exists((folder / kReportFile).native()) ||
         llvm::sys::fs::exists(
             (folder / CaseFiles(CaseVersion::Original).program).native());
}

bool isFindingFile(llvm::StringRef name) {
  static const llvm::Regex kNames(
      "^(report\\.(json|md)|reproduce\\.sh|("
      "original|reduced)\\.mlir|(reduced-)?("
      "(before|after|compiler-input|tuning-spec)\\.mlir|"
      "expected\\.json|input-[0-9]+\\.npy))"
      "(\\.temp-stream-[0-9A-F]+)?$");
  return kNames.match(name);
}

llvm::Error skipDamaged(const fs::path &path, llvm::StringRef cause) {
  llvm::errs() << oneLine("shapefuzz: warning: leaving out '" + path.native() +
                          "', which is damaged: " + cause.str())
               << "\n";
  return llvm::Error::success();
}

llvm::Expected<std::vector<Finding>> readFindings(const fs::path &parent,
                                                  OnDamage onDamage) {
  std::vector<Finding> findings;
  std::error_code error;
  // `onDamage` may move a folder.
  std::set<fs::path> folders(fs::directory_iterator(parent, error), {});
  for (const fs::path &folder : folders) {
    if (!isFindingFolder(folder))
      continue;
    llvm::Expected<Finding> finding = readFinding(folder);
    if (finding)
      findings.push_back(std::move(*finding));
    else if (!onDamage || !finding.errorIsA<DamagedError>())
      return finding.takeError();
    else if (llvm::Error failure =
                 onDamage(folder, toString(finding.takeError())))
      return failure;
  }
  if (error && error != std::errc::no_such_file_or_directory)
    return llvm::createFileError(parent.native(), error);
  llvm::sort(findings, [](const Finding &a, const Finding &b) {
    return std::tie(a.firstCase, a.id) < std::tie(b.firstCase, b.id);
  });
  return findings;
}

std::vector<ReportFile> filesOf(const Finding &finding) {
  std::vector<ReportFile> files = filesOf(finding.original);
  if (isFinding(finding.original.judgement.verdict)) {
    if (finding.reduced)
      llvm::append_range(files,
                         filesOf(*finding.reduced, CaseVersion::Reduced));
    else
      files.push_back({CaseFiles(CaseVersion::Reduced).program,
                       finding.original.tested.program});
    files.push_back({"report.md", formatIssue(finding)});
    files.push_back(
        {kScriptFile,
         formatScript(finding.smallest(), finding.smallestVersion()),
         /*executable=*/true});
  }
  files.push_back({kReportFile, formatJson(toJson(finding))});
  return files;
}

llvm::Error writeFinding(const fs::path &folder, const Finding &finding) {
  Json json = Json::object();
  if (llvm::Error error = llvm::sys::fs::exists((folder / kReportFile).native())
                              ? readJson(folder).moveInto(json)
                              : makeFolder(folder.native()))
    return error;
  std::vector<ReportFile> files = filesOf(finding);
  files.pop_back();
  if (llvm::Error error = dropReducedCase(folder, json))
    return error;
  for (const ReportFile &file : files)
    if (llvm::Error error = write(folder, file))
      return error;
  json.erase("duplicate_of");
  json.erase("known");
  json.erase("unconfirmed");
  if (json.value("fixed", Json()) == true)
    json.erase("fixed");
  json.update(toJson(finding));
  if (llvm::Error error = writeJson(folder, json))
    return error;
  return syncFolder(folder.native());
}

llvm::Error raiseCount(const fs::path &folder, uint64_t cases,
                       uint64_t unconfirmed) {
  llvm::Expected<Json> json = readJson(folder);
  if (!json)
    return json.takeError();
  json->at("count") = json->at("count").get<uint64_t>() + cases;
  if (unconfirmed > 0)
    (*json)["unconfirmed"] =
        json->value("unconfirmed", uint64_t{0}) + unconfirmed;
  return writeJson(folder, *json);
}

} // namespace shapefuzz
