#pragma once

#include "fuzz/campaign/reduction_budget.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <filesystem>

namespace shapefuzz {

/// A job array whose tasks each run a campaign, and a job that merges them.
struct SlurmJobs {
  /// The merged campaign. The tasks' folders and the logs are inside it.
  std::filesystem::path folder;
  unsigned tasks = 1;
  /// The workers and the limits of each task.
  unsigned jobs = 1;
  std::optional<Seconds> time;
  std::optional<uint64_t> runs;
  /// Tells a task that was requeued from one of a later submission.
  std::string submission;
  std::vector<std::string> sbatchFlags;

  std::filesystem::path folderOf(unsigned task) const;
  std::filesystem::path logs() const;

  /// Refuses what sbatch would take, and then not do as meant.
  llvm::Error check() const;

  /// The sbatch commands. Each job runs `command` in the current folder.
  std::vector<std::string>
  arrayCommand(llvm::ArrayRef<std::string> command) const;
  std::vector<std::string> mergeCommand(llvm::ArrayRef<std::string> command,
                                        llvm::StringRef arrayJob,
                                        bool wait) const;

  /// The limits, less what the task has used of them under this submission.
  struct Remainder {
    std::optional<Seconds> time;
    std::optional<uint64_t> runs;
    bool isUsedUp = false;
  };
  llvm::Expected<Remainder> remainderOf(unsigned task) const;
  /// Those that have not used up their limits.
  std::vector<unsigned> unfinishedTasks() const;
  /// Notes where the task's folder stands, unless this submission has.
  llvm::Error noteStart(unsigned task) const;
};

/// No two tasks have the same, even under different seeds below 10^13.
uint64_t seedOfTask(uint64_t seed, unsigned task);

struct SubmittedJob {
  std::string id;
  /// Under `--wait`, the job's exit status.
  int status = 0;
};

/// Runs an sbatch command, from PATH. Fails with what it said if it made no
/// job.
llvm::Expected<SubmittedJob> submitJob(llvm::ArrayRef<std::string> command);
llvm::Error cancelJob(const std::string &id);

} // namespace shapefuzz
