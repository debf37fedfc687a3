#pragma once

#include "core/verdict.h"
#include "fuzz/workers/watchdog.h"
#include "targets/target_options.h"

namespace shapefuzz {

enum class ExitStatus {
  Fine = 0,
  Finding = 1,
  BadInput = 2,
  NoConclusion = 3,
  /// For `git bisect run`: skip this commit, and give up.
  Skip = 125,
  Abort = 128
};

inline ExitStatus exitStatusOf(Verdict verdict) {
  if (verdict == Verdict::Pass)
    return ExitStatus::Fine;
  return isFinding(verdict) ? ExitStatus::Finding : ExitStatus::NoConclusion;
}

/// The flags that choose the compiler under test.
struct TargetArguments {
  /// Without it, `--iree` and `--tool` choose for bisect, and a stored finding
  /// chooses for itself.
  std::optional<TargetKind> kind;
  std::optional<Backend> backend;
  std::optional<DeviceChoice> device;
  std::string pipeline;
  std::optional<std::string> passes;
  /// Only `bisect` takes more than one of these two.
  std::vector<std::string> tools;
  std::vector<std::string> irees;
  std::vector<std::string> ireeFlags;
  std::vector<std::string> faults;
  std::chrono::seconds passLimit = kDefaultPassLimit;
};

enum class ReportFormat { Text, Markdown, Html, Junit };

/// The jobs of `slurm` run its command line again, each in its role.
enum class SlurmRole { Submit, Task, Merge };

inline constexpr const char *kMainFunction = "main";

/// The command line. Each command reads the part that it has flags for.
struct Arguments {
  TargetArguments target;
  std::string file;
  std::string afterFile;
  /// Without its @.
  std::optional<std::string> function;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::optional<std::string> folder;
  std::optional<uint64_t> seed;
  std::optional<std::chrono::duration<double>> time;
  std::optional<uint64_t> runs;
  uint64_t count = 1;
  unsigned jobs = 1;
  bool json = false;
  std::vector<std::string> paths;
  std::string outputFile;
  std::string testScript;
  std::string name;
  std::string link;
  std::vector<std::string> knownBugs;
  ReportFormat format = ReportFormat::Text;
  bool noReduce = false;
  bool gitBisect = false;
  std::string corpus;
  std::vector<std::string> seedFolders;
  bool noFeedback = false;
  std::optional<unsigned> mutantPercent;
  unsigned tasks = 1;
  std::vector<std::string> sbatchFlags;
  bool wait = false;
  bool dryRun = false;
  SlurmRole role = SlurmRole::Submit;
  /// As they were typed, without the program's name.
  std::vector<std::string> words;
};

/// An error with a verdict ends the program with that verdict's status; any
/// other means bad usage or bad input.
using CommandResult = llvm::Expected<ExitStatus>;

CommandResult fuzzCommand(const Arguments &arguments);
CommandResult genCommand(const Arguments &arguments);
CommandResult evalCommand(const Arguments &arguments);
CommandResult checkCommand(const Arguments &arguments);
CommandResult proveCommand(const Arguments &arguments);
CommandResult reduceCommand(const Arguments &arguments);
CommandResult bisectCommand(const Arguments &arguments);
CommandResult replayCommand(const Arguments &arguments);
CommandResult keepCommand(const Arguments &arguments);
CommandResult knownCommand(const Arguments &arguments);
CommandResult reportCommand(const Arguments &arguments);
CommandResult mergeCommand(const Arguments &arguments);
CommandResult slurmCommand(const Arguments &arguments);
CommandResult doctorCommand(const Arguments &arguments);

} // namespace shapefuzz
