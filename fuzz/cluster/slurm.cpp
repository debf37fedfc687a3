#include "fuzz/cluster/slurm.h"

#include "core/files.h"
#include "fuzz/campaign/campaign_folder.h"
#include "process/tool_run.h"
#include "reports/quoting.h"
#include "llvm/Support/Program.h"

#include <sstream>

namespace shapefuzz {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Words = std::vector<std::string>;

namespace {

constexpr uint64_t kSeedsPerSubmission = 1'000'000;
/// Slurm's limit must also cover loading the folder and the corpus.
constexpr auto kTimeMargin = 10min;
/// Less than this is what rounding leaves of a time that is used up.
constexpr auto kLeastTime = 1us;
constexpr const char *kStartFile = "slurm-start";

/// sbatch reads the whole path as a pattern, that of the current folder too.
std::string outputFlag(const SlurmJobs &jobs, llvm::StringRef pattern) {
  return "--output=" +
         llvm::join(llvm::split(jobs.logs().native(), '%'), "%%") + "/" +
         pattern.str();
}

bool asksForGpus(llvm::StringRef flag) {
  return llvm::any_of(
      std::array{"--gres", "--gpu", "-G", "--cpus-per-gpu", "--mem-per-gpu",
                 "--ntasks-per-gpu", "--tres-per-task", "--tres-bind"},
      [&](const char *start) { return flag.starts_with(start); });
}

/// Of two flags sbatch takes the last, so the user's override `defaults`.
Words sbatch(const Words &defaults, const Words &given, const Words &fixed,
             llvm::ArrayRef<std::string> command) {
  Words words = {"sbatch", "--parsable", "--requeue", "--open-mode=append"};
  for (const Words *more : {&defaults, &given, &fixed})
    llvm::append_range(words, *more);
  words.push_back("--wrap=" + shellCommand({"cd", fs::current_path()}) +
                  " && exec " + shellCommand(command));
  return words;
}

/// A task's totals when a submission first ran it.
struct Start {
  uint64_t cases = 0;
  double seconds = 0;
};

std::optional<Start> startOf(const SlurmJobs &jobs, unsigned task) {
  std::istringstream stored(
      llvm::expectedToOptional(
          readFile((jobs.folderOf(task) / kStartFile).native()))
          .value_or(""));
  std::string submission;
  Start start;
  if (stored >> submission >> start.cases >> start.seconds &&
      submission == jobs.submission)
    return start;
  return std::nullopt;
}

llvm::Expected<ToolRun> runClient(llvm::ArrayRef<std::string> command) {
  llvm::ErrorOr<std::string> program =
      llvm::sys::findProgramByName(command.front());
  if (!program)
    return llvm::createStringError(
        command.front() +
        " is not on PATH; run this on a login node of the cluster");
  std::vector<llvm::StringRef> words(command.begin(), command.end());
  words.front() = *program;
  // Its death is no verdict on a compiler.
  if (auto run = llvm::expectedToOptional(runTool(words, "", /*limit=*/0s)))
    return *run;
  return llvm::createStringError("'" + *program + "' did not run to its end");
}

} // namespace

fs::path SlurmJobs::folderOf(unsigned task) const {
  return folder / "tasks" / std::to_string(task);
}

fs::path SlurmJobs::logs() const { return folder / "logs"; }

llvm::Error SlurmJobs::check() const {
  for (llvm::StringRef flag : sbatchFlags) {
    if (!flag.starts_with("-"))
      return llvm::createStringError(
          "--sbatch: '" + flag +
          "' is no flag; give a flag and its value as one word, as in "
          "--sbatch=--partition=gpu");
    if (flag.starts_with("--array") || flag.starts_with("-a"))
      return llvm::createStringError("--sbatch: --tasks makes the array");
  }
  if (llvm::StringRef(folder.native()).contains('\\'))
    return llvm::createStringError("Slurm cannot write its logs in '" +
                                   folder.native() +
                                   "', as the path has a backslash");
  return llvm::Error::success();
}

Words SlurmJobs::arrayCommand(llvm::ArrayRef<std::string> command) const {
  Words defaults = {"--job-name=shapefuzz", outputFlag(*this, "task-%a.log"),
                    "--cpus-per-task=" + std::to_string(jobs)};
  if (time)
    defaults.push_back(llvm::formatv(
        "--time={0}",
        std::chrono::ceil<std::chrono::minutes>(*time + kTimeMargin).count()));
  return sbatch(defaults, sbatchFlags,
                {"--array=0-" + std::to_string(tasks - 1)}, command);
}

Words SlurmJobs::mergeCommand(llvm::ArrayRef<std::string> command,
                              llvm::StringRef arrayJob, bool wait) const {
  Words fixed = {"--dependency=afterany:" + arrayJob.str()};
  if (wait)
    fixed.emplace_back("--wait");
  Words given = sbatchFlags;
  std::erase_if(given, asksForGpus);
  return sbatch({"--job-name=shapefuzz-merge", outputFlag(*this, "merge.log")},
                given, fixed, command);
}

llvm::Expected<SlurmJobs::Remainder>
SlurmJobs::remainderOf(unsigned task) const {
  Remainder left{time, runs};
  std::optional<Start> start = startOf(*this, task);
  if (!start)
    return left;
  llvm::Expected<CampaignFolder> campaign =
      CampaignFolder::view(folderOf(task));
  if (!campaign)
    return campaign.takeError();
  const Statistics &now = campaign->statistics;
  if (time)
    *left.time -= Seconds(now.seconds - start->seconds);
  if (runs)
    *left.runs -= std::min(*runs, now.cases - start->cases);
  left.isUsedUp = left.runs == 0U || (left.time && *left.time < kLeastTime);
  return left;
}

std::vector<unsigned> SlurmJobs::unfinishedTasks() const {
  std::vector<unsigned> unfinished;
  for (unsigned task = 0; task < tasks; ++task)
    if (auto left = llvm::expectedToOptional(remainderOf(task));
        !left || !left->isUsedUp)
      unfinished.push_back(task);
  return unfinished;
}

llvm::Error SlurmJobs::noteStart(unsigned task) const {
  llvm::Expected<CampaignFolder> campaign =
      CampaignFolder::open(folderOf(task));
  if (!campaign || startOf(*this, task))
    return campaign.takeError();
  return replaceFile((folderOf(task) / kStartFile).native(),
                     llvm::formatv("{0} {1} {2:f9}\n", submission,
                                   campaign->statistics.cases,
                                   campaign->statistics.seconds)
                         .str());
}

uint64_t seedOfTask(uint64_t seed, unsigned task) {
  return seed * kSeedsPerSubmission + task;
}

llvm::Expected<SubmittedJob> submitJob(llvm::ArrayRef<std::string> command) {
  llvm::Expected<ToolRun> run = runClient(command);
  if (!run)
    return run.takeError();
  // In a federation, the cluster's name follows.
  llvm::StringRef id = llvm::StringRef(run->output).split(';').first.trim();
  if (id.empty())
    return llvm::createStringError("sbatch made no job: " +
                                   llvm::StringRef(run->errors).trim());
  return SubmittedJob{id.str(), run->status};
}

llvm::Error cancelJob(const std::string &id) {
  return runClient({"scancel", id}).takeError();
}

} // namespace shapefuzz
