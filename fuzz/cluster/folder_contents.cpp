#include "fuzz/cluster/folder_contents.h"

#include "core/files.h"
#include "reports/json_reading.h"
#include "triage/signature.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

namespace {

/// The fields that come and go while a campaign runs.
constexpr llvm::StringLiteral kPassingFields[] = {
    "reduced", "duplicate_of", "known", "merged", "fixed", "comebacks"};

llvm::Error errorOf(const fs::filesystem_error &error) {
  return llvm::createFileError(error.path1().native(), error.code());
}

llvm::Expected<Json> readReportJson(const fs::path &folder) try {
  llvm::Expected<std::string> text = readFile((folder / kReportFile).native());
  if (!text)
    return text.takeError();
  return parseJson(*text);
} catch (const std::exception &error) {
  return llvm::createFileError((folder / kReportFile).native(),
                               llvm::createStringError(error.what()));
}

llvm::Error editReportJson(const fs::path &folder,
                           llvm::function_ref<void(Json &)> edit) {
  llvm::Expected<Json> json = readReportJson(folder);
  if (!json)
    return json.takeError();
  edit(*json);
  return replaceFile((folder / kReportFile).native(), formatJson(*json));
}

/// The bytes of a file, or the target of a link.
llvm::Expected<std::string> contentsOf(const fs::path &path) {
  return fs::is_symlink(path) ? fs::read_symlink(path).native()
                              : readFile(path.native());
}

/// A file that is being written, or was when its writer was killed.
bool isDraft(llvm::StringRef name) { return name.contains(".temp-stream-"); }

bool isTaken(const fs::path &path) {
  return fs::exists(fs::symlink_status(path));
}

llvm::Error copyBeside(const fs::path &from, fs::path to) {
  if (fs::is_directory(fs::symlink_status(from))) {
    fs::create_directories(to);
    for (const fs::path &child : fs::directory_iterator(from))
      if (llvm::Error error = copyBeside(child, to / child.filename()))
        return error;
    return llvm::Error::success();
  }
  if (!fs::is_symlink(from) && !fs::is_regular_file(from))
    return llvm::Error::success();
  llvm::Expected<std::string> contents = contentsOf(from);
  if (!contents)
    return contents.takeError();
  if (isTaken(to) && llvm::expectedToOptional(contentsOf(to)) != *contents)
    to.replace_extension(idOf(*contents) + to.extension().native());
  if (fs::is_symlink(from)) {
    if (!isTaken(to))
      fs::copy_symlink(from, to);
    return llvm::Error::success();
  }
  if (!isTaken(to))
    if (llvm::Error error = replaceFile(to.native(), *contents))
      return error;
  if ((fs::status(from).permissions() & fs::perms::owner_exec) !=
      fs::perms::none)
    fs::permissions(to, fs::perms::owner_exec, fs::perm_options::add);
  return llvm::Error::success();
}

llvm::Error copyAddedFields(const Finding &finding, const fs::path &from,
                            const fs::path &to) {
  llvm::Expected<Json> added = readReportJson(from);
  if (!added)
    return added.takeError();
  Json ours = toJson(finding);
  for (const auto &field : ours.items())
    added->erase(field.key());
  for (llvm::StringRef field : kPassingFields)
    added->erase(field.str());
  if (added->empty())
    return llvm::Error::success();
  return editReportJson(to, [&](Json &json) {
    for (const auto &field : added->items()) {
      std::string name = field.key();
      if (json.value(name, field.value()) != field.value())
        name += "." + idOf(field.value().dump());
      json[name] = field.value();
    }
  });
}

} // namespace

llvm::Error copyAdditions(const Finding &finding, const fs::path &from,
                          const fs::path &to) try {
  std::vector<ReportFile> ours = filesOf(finding);
  for (const fs::path &file : fs::directory_iterator(from)) {
    std::string name = file.filename();
    if (!isDraft(name) && llvm::none_of(ours, [&](const ReportFile &own) {
          return own.name == name;
        }))
      if (llvm::Error error = copyBeside(file, to / name))
        return error;
  }
  return copyAddedFields(finding, from, to);
} catch (const fs::filesystem_error &error) {
  return errorOf(error);
}

llvm::Error writeCounts(const fs::path &folder, const Finding &finding) {
  return editReportJson(folder, [&](Json &json) {
    json["count"] = finding.count;
    json["merged"] = finding.merged;
  });
}

llvm::Error copyCorpus(const fs::path &from, const fs::path &to) try {
  if (!fs::exists(from))
    return llvm::Error::success();
  fs::create_directories(to);
  // A campaign may be reading `to`, and passes over names with a dot.
  fs::path draft = to / ".merge";
  for (const fs::path &file : fs::directory_iterator(from)) {
    std::string name = file.filename();
    if (name.starts_with('.') || isDraft(name) || !fs::is_regular_file(file) ||
        fs::exists(to / name))
      continue;
    fs::remove(draft);
    fs::copy_file(file, draft);
    fs::rename(draft, to / name);
  }
  return llvm::Error::success();
} catch (const fs::filesystem_error &error) {
  return errorOf(error);
}

} // namespace shapefuzz
