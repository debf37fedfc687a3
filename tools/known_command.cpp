#include "core/files.h"
#include "reports/known_bugs.h"
#include "tools/commands.h"
#include "llvm/Support/FileSystem.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

CommandResult knownCommand(const KnownArguments &arguments) {
  if (arguments.link.empty())
    return llvm::createStringError("--link is empty");
  std::string file =
      arguments.outputFile.empty() ? "known-bugs.json" : arguments.outputFile;
  std::string text;
  if (llvm::sys::fs::is_regular_file(file))
    if (llvm::Error error = readFile(file).moveInto(text))
      return error;
  for (const std::string &folder : arguments.paths) {
    llvm::Expected<Finding> finding = readFinding(folder);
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
