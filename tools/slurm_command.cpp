#include "core/files.h"
#include "fuzz/campaign/terminal_view.h"
#include "fuzz/cluster/merge.h"
#include "fuzz/cluster/slurm.h"
#include "reports/quoting.h"
#include "tools/argument_values.h"
#include "tools/fuzz_command.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <nlohmann/json.hpp>
#include <random>

namespace shapefuzz {

using Json = nlohmann::ordered_json;
using Words = std::vector<std::string>;

namespace {

/// A task that has findings is no failed job.
CommandResult runTask(const SlurmJobs &jobs, SlurmArguments arguments) {
  unsigned task = 0;
  if (!llvm::to_integer(
          llvm::sys::Process::GetEnv("SLURM_ARRAY_TASK_ID").value_or(""), task))
    return llvm::createStringError("--role=task is for a task of a job array");
  if (llvm::Error error = jobs.noteStart(task))
    return error;
  llvm::Expected<SlurmJobs::Remainder> left = jobs.remainderOf(task);
  if (!left)
    return left.takeError();
  if (left->isUsedUp)
    return ExitStatus::Fine;
  if (left->time)
    llvm::errs() << llvm::formatv("Task {0} has {1:f1} s left\n", task,
                                  left->time->count());
  arguments.folder = jobs.folderOf(task);
  arguments.seed = seedOfTask(arguments.seed.value_or(0), task);
  arguments.time = left->time;
  arguments.runs = left->runs;
  if (arguments.corpus.empty())
    arguments.corpus = jobs.folder / kCorpusFolder;
  if (llvm::Error error = fuzzCommand(arguments).takeError())
    return error;
  return ExitStatus::Fine;
}

std::vector<unsigned> warnOfUnfinished(const SlurmJobs &jobs) {
  std::vector<unsigned> unfinished = jobs.unfinishedTasks();
  if (!unfinished.empty())
    llvm::errs() << llvm::formatv(
        "These tasks did not run to their end: {0}; see their logs in {1}\n",
        llvm::iterator_range(unfinished), jobs.logs().native());
  return unfinished;
}

/// One damaged folder must not keep back the findings of the others.
CommandResult runMerge(const SlurmJobs &jobs, const CampaignOptions &options) {
  std::vector<MergeInput> inputs;
  bool isWhole = true;
  for (unsigned task = 0; task < jobs.tasks; ++task) {
    llvm::Expected<MergeInput> input = MergeInput::read(jobs.folderOf(task));
    if (input) {
      inputs.push_back(std::move(*input));
      continue;
    }
    isWhole = false;
    llvm::errs() << "Left out task " << task << ": "
                 << toString(input.takeError()) << "\n";
  }
  TerminalView view;
  llvm::Expected<CampaignResult> result = mergeCampaigns(inputs, options, view);
  if (!result)
    return result.takeError();
  llvm::outs() << formatSummary(*result, options, {});
  return warnOfUnfinished(jobs).empty() && isWhole ? ExitStatus::Fine
                                                   : ExitStatus::NoConclusion;
}

/// The user's own command line, so that a task gets every flag of `fuzz`.
Words commandFor(llvm::StringRef role, const SlurmJobs &jobs,
                 const SlurmArguments &arguments, uint64_t seed) {
  Words command = {llvm::sys::fs::getMainExecutable("shapefuzz", nullptr)};
  llvm::append_range(command, arguments.words);
  std::erase(command, "--dry-run");
  if (!arguments.seed)
    command.push_back("--seed=" + std::to_string(seed));
  command.push_back("--submission=" + jobs.submission);
  command.push_back("--role=" + role.str());
  return command;
}

/// Submits the two jobs, and shows what came of it.
class Submission {
public:
  Submission(const SlurmJobs &jobs, const CampaignOptions &options,
             const SlurmArguments &arguments)
      : jobs(jobs), options(options), arguments(arguments),
        json({{"seed", options.seed}, {"folder", options.folder.native()}}) {}

  ExitStatus printCommands() {
    json["commands"] = Json::array({arrayCommand(), mergeCommand("ARRAY_JOB")});
    print(shellCommand(arrayCommand()) + "\n" +
          shellCommand(mergeCommand("ARRAY_JOB")) + "\n");
    return ExitStatus::Fine;
  }

  CommandResult submit() {
    llvm::Expected<Baseline> baseline = Baseline::read(options.folder);
    if (!baseline)
      return baseline.takeError();
    if (llvm::Error error = makeFolder(jobs.logs().native()))
      return error;
    llvm::Expected<SubmittedJob> array = submitJob(arrayCommand());
    if (!array)
      return array.takeError();
    llvm::errs() << llvm::formatv(
        "Submitted job {0}, an array of {1} with seed {2}; logs in {3}\n",
        array->id, jobs.tasks, options.seed, jobs.logs().native());
    llvm::Expected<SubmittedJob> merge = submitJob(mergeCommand(array->id));
    if (!merge)
      return llvm::joinErrors(merge.takeError(), cancelJob(array->id));
    json.update({{"array_job", array->id}, {"merge_job", merge->id}});
    if (arguments.wait)
      return showResult(*baseline, static_cast<ExitStatus>(merge->status));
    print(llvm::formatv("When job {0} has ended, job {1} merges it into {2}\n",
                        array->id, merge->id, options.folder.native()));
    return ExitStatus::Fine;
  }

private:
  Words arrayCommand() const {
    return jobs.arrayCommand(commandFor("task", jobs, arguments, options.seed));
  }
  Words mergeCommand(llvm::StringRef array) const {
    return jobs.mergeCommand(commandFor("merge", jobs, arguments, options.seed),
                             array, arguments.wait);
  }
  void print(const std::string &text) const {
    llvm::outs() << (arguments.json ? formatJson(json) : text);
  }

  CommandResult showResult(const Baseline &baseline, ExitStatus merged) {
    if (merged != ExitStatus::Fine && merged != ExitStatus::NoConclusion)
      return llvm::createStringError("the merge job failed; see its log in '" +
                                     jobs.logs().native() + "'");
    TerminalView view;
    llvm::Expected<CampaignResult> result = baseline.compare(view);
    if (!result)
      return result.takeError();
    std::vector<unsigned> unfinished = warnOfUnfinished(jobs);
    json.update(toJson(result->totals));
    json.update({{"new_findings", result->newFindings},
                 {"unfinished_tasks", unfinished}});
    print(formatSummary(*result, options, {}));
    ExitStatus status = exitStatusOf(*result);
    if (unfinished.empty() && merged == ExitStatus::Fine)
      return status;
    if (unfinished.empty())
      llvm::errs() << "A task was left out of the merge; see its log in "
                   << jobs.logs().native() << "\n";
    return status == ExitStatus::Finding ? status : ExitStatus::NoConclusion;
  }

  const SlurmJobs &jobs;
  const CampaignOptions &options;
  const SlurmArguments &arguments;
  Json json;
};

} // namespace

CommandResult slurmCommand(const SlurmArguments &arguments) {
  // The compiler that reads the seeds may be only on the nodes.
  if (arguments.role == SlurmRole::Submit)
    for (const std::string &path : arguments.seedFolders)
      if (llvm::Error error = listProgramFiles(path).takeError())
        return error;
  llvm::Expected<CampaignOptions> options = campaignOptionsOf(arguments);
  if (!options)
    return options.takeError();
  SlurmJobs jobs{.folder = std::filesystem::current_path() / options->folder,
                 .tasks = arguments.tasks,
                 .jobs = options->jobs,
                 .time = options->time,
                 .runs = options->runs,
                 .submission = arguments.submission,
                 .sbatchFlags = arguments.sbatchFlags};
  if (arguments.role == SlurmRole::Task)
    return runTask(jobs, arguments);
  if (arguments.role == SlurmRole::Merge)
    return runMerge(jobs, *options);
  if (llvm::Error error = llvm::joinErrors(
          jobs.check(), parseTargetOptions(arguments.target).takeError()))
    return error;
  jobs.submission = llvm::utohexstr(std::random_device()());
  Submission submission(jobs, *options, arguments);
  return arguments.dryRun ? submission.printCommands() : submission.submit();
}

} // namespace shapefuzz
