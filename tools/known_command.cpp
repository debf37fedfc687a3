#include "core/files.h"
#include "generator/generator.h"
#include "replay/corpus.h"
#include "reports/known_bugs.h"
#include "tools/commands.h"
#include "llvm/Support/FileSystem.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

/// A regression case is run, for its blame.
static llvm::Expected<Finding> findingAt(const std::string &path,
                                         Replayer &replayer) {
  if (!llvm::sys::fs::is_regular_file(path))
    return readFinding(path);
  llvm::Expected<RegressionCase> regression = readRegressionCase(path);
  llvm::Expected<std::vector<Replay>> replays =
      regression ? replayer.replay(*regression) : regression.takeError();
  if (!replays)
    return replays.takeError();
  for (const Replay &replay : *replays)
    if (isFinding(replay.actual.verdict))
      return Finding{.original = replay.report, .reductionPending = false};
  return llvm::createStringError(
      "'" + path + "' does not fail: " + replays->front().message);
}

CommandResult knownCommand(const KnownArguments &arguments) {
  if (arguments.link.empty())
    return llvm::createStringError("--link is empty");
  std::string file =
      arguments.outputFile.empty() ? "known-bugs.json" : arguments.outputFile;
  std::string text;
  if (llvm::sys::fs::is_regular_file(file))
    if (llvm::Error error = readFile(file).moveInto(text))
      return error;
  Replayer replayer(
      {arguments.target.tools, arguments.target.irees, DeviceChoice::Emulator},
      makeInputs);
  for (const std::string &folder : arguments.paths) {
    llvm::Expected<Finding> finding = findingAt(folder, replayer);
    if (!finding)
      return finding.takeError();
    if (!isFinding(finding->original.judgement.verdict))
      return llvm::createStringError(
          "'" + folder + "' is a case without a conclusion, not a finding");
    if (finding->reductionPending)
      return llvm::createStringError(
          "'" + folder +
          "' is not reduced yet, and a known bug matches on its reduced form; "
          "run `shapefuzz reduce` on it first");
    if (llvm::Error error =
            addKnownBug(text, *finding, {arguments.name, arguments.link})
                .moveInto(text))
      return llvm::createFileError(file, std::move(error));
  }
  if (llvm::Error error = writeFile(file, text))
    return error;
  if (arguments.json)
    llvm::outs() << formatJson({{"file", file}, {"link", arguments.link}});
  else
    llvm::outs() << "Added to " << file
                 << "; give it to fuzz with --known-bugs\n";
  return ExitStatus::Fine;
}

} // namespace shapefuzz
