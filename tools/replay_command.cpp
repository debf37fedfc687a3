// `replay` and `keep`.

#include "replay/corpus.h"
#include "replay/replay_history.h"
#include "replay/subjects.h"
#include "reports/quoting.h"
#include "tools/commands.h"
#include "llvm/Support/FileSystem.h"

#include "generator/generator.h"
#include "reduce/reducer.h"
#include <nlohmann/json.hpp>

namespace shapefuzz {

using Json = nlohmann::ordered_json;

namespace {

std::string describe(const Replay &replay) {
  if (replay.change == Change::NotRun)
    return oneLine(replay.message);
  std::string text = replay.actual.str();
  if (!replay.isAsRecorded() ||
      replay.expected.release != replay.actual.release)
    text += " (recorded: " + replay.expected.str() + ")";
  return oneLine(replay.isAsRecorded() || replay.change == Change::Fixed
                     ? text
                     : text + ": " + replay.message);
}

Json toJson(const Expectation &expectation) {
  Json json = {{"compiler", expectation.compiler()},
               {"verdict", toString(expectation.verdict).str()}};
  if (expectation.pass)
    json["pass"] = *expectation.pass;
  return json;
}

Json toJson(const std::string &path, const Replay &replay) {
  Json json = {{"path", path}, {"status", toString(replay.change).str()}};
  if (replay.change != Change::NotRun) {
    json.update(toJson(replay.actual));
    json["expected"] = toJson(replay.expected);
  }
  json["message"] = replay.message;
  return json;
}

Replayer replayerFor(const TargetArguments &target) {
  return Replayer({target.tools, target.irees, target.device, target.passLimit},
                  makeInputs);
}

/// The replays so far.
class Tally {
public:
  void add(const ReplaySubject &subject, const Replay &replay,
           std::optional<bool> isNews) {
    ++counts[replay.change];
    failed |= isNews.value_or(
        replay.change == Change::Regressed ||
        replay.change == Change::FailsDifferently ||
        (replay.change == Change::StillFails && subject.isOpen));
    results.push_back(toJson(subject.path, replay));
    if (isNews)
      results.back()["new"] = *isNews;
  }

  std::string format(bool asJson) const {
    Json json = {{"results", results}, {"counts", Json::object()}};
    std::vector<std::string> totals;
    for (auto [change, count] : counts) {
      json["counts"][toString(change).str()] = count;
      totals.push_back(llvm::formatv("{0} {1}", count, toString(change)));
    }
    if (asJson)
      return formatJson(json);
    return (totals.empty() ? "nothing to replay" : llvm::join(totals, ", ")) +
           "\n";
  }

  ExitStatus status() const {
    if (failed)
      return ExitStatus::Finding;
    bool nothingRan = counts.size() == 1 && counts.contains(Change::NotRun);
    return nothingRan || counts.contains(Change::Inconclusive)
               ? ExitStatus::NoConclusion
               : ExitStatus::Fine;
  }

private:
  std::map<Change, size_t> counts;
  Json results = Json::array();
  bool failed = false;
};

llvm::Expected<Kept> keep(const KeepArguments &arguments) {
  Replayer replayer = replayerFor(arguments.target);
  if (!llvm::sys::fs::is_directory(arguments.file))
    return addVerdicts(arguments.file, replayer);
  llvm::Expected<Finding> finding = readFinding(arguments.file);
  if (!finding)
    return finding.takeError();
  return keepFinding(
      *finding, arguments.folder.value_or("corpus"), arguments.name, replayer,
      [](CaseRunner &runner, const Report &report) -> llvm::Expected<Report> {
        llvm::Expected<Reduced> reduced =
            reduceFinding(runner, report, {.makeInputs = makeInputs});
        if (!reduced)
          return reduced.takeError();
        return reduced->report;
      });
}

} // namespace

CommandResult replayCommand(const ReplayArguments &arguments) {
  std::vector<ReplaySubject> subjects;
  for (const std::string &path : arguments.paths)
    if (llvm::Error error = addSubjects(path, subjects))
      return error;
  std::optional<ReplayHistory> history;
  if (!arguments.history.empty())
    if (llvm::Error error =
            ReplayHistory::read(arguments.history).moveInto(history))
      return error;
  Replayer replayer = replayerFor(arguments.target);
  Tally tally;
  for (const ReplaySubject &subject : subjects) {
    llvm::Expected<std::vector<Replay>> replays =
        replaySubject(subject, replayer);
    if (!replays)
      return replays.takeError();
    for (auto [position, replay] : llvm::enumerate(*replays)) {
      std::optional<bool> isNews;
      if (history)
        isNews = history->note(subject.path, position, replay.change);
      tally.add(subject, replay, isNews);
      if (!arguments.json)
        llvm::outs() << llvm::formatv(
            "{0,-13}  {1}  {2}{3}\n", toString(replay.change),
            oneLine(subject.path), isNews == true ? "[new] " : "",
            describe(replay));
    }
    llvm::outs().flush();
  }
  if (history)
    if (llvm::Error error = history->save())
      return error;
  llvm::outs() << tally.format(arguments.json);
  return tally.status();
}

CommandResult keepCommand(const KeepArguments &arguments) {
  llvm::Expected<Kept> kept = keep(arguments);
  if (!kept)
    return kept.takeError();
  std::string file = kept->file;
  std::string text = (kept->isNew           ? "Wrote "
                      : kept->added.empty() ? "Nothing to add to "
                                            : "Added to ") +
                     oneLine(file) + "\n";
  Json json = {{"file", file},
               {"new", kept->isNew},
               {"added", Json::array()},
               {"unrecorded", Json::array()}};
  for (const Expectation &expectation : kept->added) {
    text += "  " + oneLine(expectation.str()) + "\n";
    json["added"].push_back(toJson(expectation));
  }
  for (const Replay &replay : kept->unrecorded) {
    text += "  not recorded, " + toString(replay.change).str() + ": " +
            describe(replay) + "\n";
    json["unrecorded"].push_back(toJson(file, replay));
  }
  llvm::outs() << (arguments.json ? formatJson(json) : text);
  return kept->added.empty() && !kept->unrecorded.empty()
             ? ExitStatus::NoConclusion
             : ExitStatus::Fine;
}

} // namespace shapefuzz
