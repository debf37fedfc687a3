#pragma once

#include "core/target_options.h"
#include "core/verdict.h"
#include "process/watchdog.h"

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
  const TargetKind *kind = nullptr;
  std::optional<Backend> backend;
  std::optional<DeviceChoice> device;
  std::string pipeline;
  std::optional<std::string> passes;
  /// Only `bisect` takes more than one of these two.
  std::vector<std::string> tools;
  std::vector<std::string> irees;
  std::vector<std::string> toolFlags;
  std::vector<std::string> ireeFlags;
  std::optional<std::string> lowering;
  std::vector<std::string> parameters;
  std::vector<std::string> faults;
  std::chrono::seconds passLimit = kDefaultPassLimit;
};

enum class ReportFormat { Text, Markdown, Html, Junit };

/// The jobs of `slurm` run its command line again, each in its role.
enum class SlurmRole { Submit, Task, Merge };

inline constexpr const char *kMainFunction = "main";

// What each command's flags say.

struct CommonArguments {
  bool json = false;
};

struct ProgramArguments : CommonArguments {
  std::string file;
  /// Without its @.
  std::optional<std::string> function;
  std::vector<std::string> inputs;
  TargetArguments target;
};

struct EvalArguments : ProgramArguments {
  std::vector<std::string> outputs;
};

/// What makes a finding old, besides a user's known-bugs files.
struct NoveltyArguments {
  std::optional<std::string> baseline;
  bool noKnownBugs = false;
};

/// Also those of `bisect`.
struct CheckArguments : ProgramArguments {
  std::optional<uint64_t> seed;
  bool gitBisect = false;
  bool everyPass = false;
  std::string findingFolder;
  NoveltyArguments novelty;
};

struct ReduceArguments : CheckArguments {
  std::string outputFile;
  std::string testScript;
  std::optional<std::chrono::duration<double>> time;
  unsigned jobs = 1;
};

struct ProveArguments : CommonArguments {
  std::string file;
  std::string afterFile;
  std::optional<std::string> function;
};

struct GenArguments : CommonArguments {
  TargetArguments target;
  std::optional<uint64_t> seed;
  std::optional<std::string> folder;
  uint64_t count = 1;
};

/// Those of `shapefuzz-fuzzer`.
struct FuzzerArguments : CommonArguments {
  TargetArguments target;
  std::vector<std::string> knownBugs;
  std::vector<std::string> seedFolders;
};

struct FuzzArguments : FuzzerArguments {
  std::optional<std::string> folder;
  std::optional<uint64_t> seed;
  std::optional<std::chrono::duration<double>> time;
  std::optional<uint64_t> runs;
  unsigned jobs = 1;
  bool noReduce = false;
  bool noFeedback = false;
  std::string corpus;
  std::optional<unsigned> mutantPercent;
  NoveltyArguments novelty;
};

struct SlurmArguments : FuzzArguments {
  unsigned tasks = 1;
  std::vector<std::string> sbatchFlags;
  bool wait = false;
  bool dryRun = false;
  SlurmRole role = SlurmRole::Submit;
  std::string submission;
  /// As they were typed, without the program's name.
  std::vector<std::string> words;
};

struct ReplayArguments : CommonArguments {
  TargetArguments target;
  std::vector<std::string> paths;
  std::string history;
};

struct LitArguments : CommonArguments {
  TargetArguments target;
  std::vector<std::string> paths;
  unsigned jobs = 1;
  std::optional<std::string> folder;
  ReportFormat format = ReportFormat::Text;
  NoveltyArguments novelty;
};

struct KeepArguments : CommonArguments {
  TargetArguments target;
  std::string file;
  std::optional<std::string> folder;
  std::string name;
};

struct KnownArguments : CommonArguments {
  TargetArguments target;
  std::vector<std::string> paths;
  std::string link;
  std::string name;
  std::string outputFile;
};

struct ReportArguments : CommonArguments {
  std::string file;
  ReportFormat format = ReportFormat::Text;
  std::string outputFile;
};

struct MergeArguments : CommonArguments {
  std::vector<std::string> paths;
  std::optional<std::string> folder;
  std::vector<std::string> knownBugs;
};

struct DoctorArguments : CommonArguments {
  std::vector<std::string> irees;
};

/// An error with a verdict ends the program with that verdict's status; any
/// other means bad usage or bad input.
using CommandResult = llvm::Expected<ExitStatus>;

CommandResult fuzzCommand(const FuzzArguments &arguments);
CommandResult genCommand(const GenArguments &arguments);
CommandResult evalCommand(const EvalArguments &arguments);
CommandResult checkCommand(const CheckArguments &arguments);
CommandResult litCommand(const LitArguments &arguments);
CommandResult proveCommand(const ProveArguments &arguments);
CommandResult reduceCommand(const ReduceArguments &arguments);
CommandResult bisectCommand(const CheckArguments &arguments);
CommandResult replayCommand(const ReplayArguments &arguments);
CommandResult keepCommand(const KeepArguments &arguments);
CommandResult knownCommand(const KnownArguments &arguments);
CommandResult reportCommand(const ReportArguments &arguments);
CommandResult mergeCommand(const MergeArguments &arguments);
CommandResult slurmCommand(const SlurmArguments &arguments);
CommandResult doctorCommand(const DoctorArguments &arguments);

} // namespace shapefuzz
