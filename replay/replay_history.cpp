#include "replay/replay_history.h"

#include "core/files.h"
#include "reports/json_reading.h"
#include "reports/report.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FileSystem.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

using Json = nlohmann::ordered_json;

namespace {

Change parseChange(const std::string &name) {
  for (Change change :
       llvm::enum_seq_inclusive(Change::StillPasses, Change::NotRun,
                                llvm::force_iteration_on_noniterable_enum))
    if (toString(change) == name)
      return change;
  throw std::invalid_argument("'" + name + "' is no status");
}

} // namespace

llvm::Expected<ReplayHistory>
ReplayHistory::read(const std::filesystem::path &file) try {
  ReplayHistory history;
  history.file = file;
  if (!llvm::sys::fs::exists(file.native()))
    return history;
  llvm::Expected<std::string> text = readFile(file.native());
  if (!text)
    return text.takeError();
  const Json json = parseJson(*text);
  for (const auto &entry : json.at("replayed").items())
    for (const Json &name : entry.value())
      history.cases[entry.key()].push_back(parseChange(name));
  return history;
} catch (const std::exception &error) {
  return llvm::createFileError(
      file.native(),
      llvm::createStringError(llvm::Twine("not a history of replays: ") +
                              error.what()));
}

bool ReplayHistory::note(const std::string &path, size_t position,
                         Change change) {
  if (change == Change::NotRun || change == Change::Inconclusive)
    return false;
  std::vector<Change> &statuses = cases[path];
  if (statuses.size() <= position)
    statuses.resize(position + 1, Change::NotRun);
  Change last = std::exchange(statuses[position], change);
  if (change == Change::StillFails)
    return last == Change::Fixed || last == Change::StillPasses;
  return change != last &&
         (change == Change::Regressed || change == Change::FailsDifferently);
}

llvm::Error ReplayHistory::save() const {
  Json replayed = Json::object();
  for (const auto &[path, statuses] : cases)
    for (Change change : statuses)
      replayed[path].push_back(toString(change).str());
  if (file.has_parent_path())
    if (llvm::Error error = makeFolder(file.parent_path().native()))
      return error;
  return writeFile(
      file.native(),
      formatJson({{"format_version", kFormatVersion}, {"replayed", replayed}}));
}

} // namespace shapefuzz
