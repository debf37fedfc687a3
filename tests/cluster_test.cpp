// Merges campaigns, and runs them under a real Slurm, as a user would.

#include "tests/program_test.h"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using llvm::StringRef;
using testing::HasSubstr;
using Files = std::map<std::string, std::string>;

constexpr const char *kWithSlurm =
    SHAPEFUZZ_SOURCE_DIR "/tests/testdata/with-slurm";
/// Its spaces and commas differ between releases.
constexpr size_t kNpyHeader = 128;

class Cluster : public ProgramTest {
protected:
  /// With flags for a campaign that is quick, and finds one planted fault.
  static std::vector<StringRef> planted(std::vector<StringRef> words) {
    llvm::append_values(words, "--target=transforms",
                        "--plant=unit-dims-empty-group",
                        "--passes=--sf-fold-reshape-unit-dims", "--no-reduce");
    return words;
  }
  static Json totalsIn(const fs::path &campaign) {
    return Json::parse(read(campaign / "stats.json"));
  }
  static Files filesIn(const fs::path &root) {
    Files files;
    for (const fs::path &file : fs::recursive_directory_iterator(root))
      if (fs::is_regular_file(file))
        files[file.lexically_relative(root)] = read(file);
    return files;
  }
  static std::vector<Json> findingsIn(const fs::path &campaign) {
    std::vector<Json> reports;
    for (const fs::path &finding :
         fs::directory_iterator(campaign / "findings"))
      reports.push_back(Json::parse(read(finding / "report.json")));
    return reports;
  }
  /// Every id is there, and the counts add up.
  static void expectMerged(const std::vector<fs::path> &sources,
                           const fs::path &out) {
    int missing = 0;
    for (const fs::path &source : sources)
      for (const Json &finding : findingsIn(source)) {
        EXPECT_TRUE(
            fs::exists(out / "findings" / finding["id"].get<std::string>()));
        missing += finding["count"].get<int>();
      }
    EXPECT_GT(missing, 0);
    for (const Json &finding : findingsIn(out))
      missing -= finding["count"].get<int>();
    EXPECT_EQ(missing, 0);
  }

  /// In the script, "$@" is `shapefuzz slurm` with the planted fault.
  static void runWithSlurm(StringRef script) {
    ToolRun result = execute(
        planted({kWithSlurm, "sh", "-ec", script, "sh", kShapefuzz, "slurm"}));
    ASSERT_EQ(result.status, 0) << result.output << result.errors;
  }
};

TEST_F(Cluster, MergesCampaignsOfThisAndEarlierReleases) {
  json(1, planted({"fuzz", "--runs=120", "--seed=1", "--out=runs/a b"}));
  json(1, planted({"fuzz", "--runs=120", "--seed=2", "--out=runs/c"}));
  fs::copy(SHAPEFUZZ_SOURCE_DIR "/tests/testdata/invalid_ir_campaign",
           "runs/old", fs::copy_options::recursive);
  fs::copy(SHAPEFUZZ_SOURCE_DIR "/reports/testdata/wrong_result_campaign",
           "runs/gpu", fs::copy_options::recursive);
  Files sources = filesIn("runs");
  std::vector<StringRef> merge = {"merge",    "runs/a b", "runs/c/",
                                  "runs/old", "runs/gpu", "--out=all of them"};

  Json totals = json(0, merge);
  EXPECT_EQ(totals["cases"], 120 + 120 + 60 + 45);
  EXPECT_EQ(totals["new_findings"], totals["findings"]);
  expectMerged({"runs/a b", "runs/c", "runs/old", "runs/gpu"}, "all of them");
  Files merged = filesIn("all of them");
  for (const char *source : {"runs/a b", "runs/c"})
    for (const auto &[name, bytes] : filesIn(fs::path(source) / "corpus"))
      EXPECT_EQ(merged.at("corpus/" + name), bytes);
  for (const auto &[name, bytes] : filesIn("runs/gpu"))
    if (name.ends_with(".mlir"))
      EXPECT_EQ(merged.at(name), bytes) << name;
    else if (name.ends_with(".npy"))
      EXPECT_EQ(merged.at(name).substr(kNpyHeader), bytes.substr(kNpyHeader))
          << name;

  EXPECT_EQ(json(0, merge)["new_findings"], 0);
  EXPECT_TRUE(filesIn("all of them") == merged);
  EXPECT_TRUE(filesIn("runs") == sources);
  EXPECT_EQ(json(0, {"report", "all of them"})["findings"].size(),
            findingsIn("all of them").size());

  json(0, {"fuzz", "--target=transforms", "--passes=--cse", "--runs=20",
           "--seed=3", "--out=all of them"});
  merge.emplace_back("./all of them");
  EXPECT_EQ(json(0, merge)["cases"], 345 + 20);
}

TEST_F(Cluster, MergeNamesTheFaultOfBadInputAndWritesNothing) {
  fs::copy(SHAPEFUZZ_SOURCE_DIR "/tests/testdata/invalid_ir_campaign", "good",
           fs::copy_options::recursive);
  fs::copy("good", "bad", fs::copy_options::recursive);
  fs::create_directory("empty");
  expectRefusal({"merge", "good"}, "--out is required");
  expectRefusal({"merge", "good", "absent", "--out=out"},
                "'absent': No such file");
  expectRefusal({"merge", "good", "empty", "--out=out"},
                "no campaign in 'empty'");
  expectRefusal({"merge", "good", "--out=bad/stats.json"}, "Not a directory");
  write("bad/findings/3f1965c420c3/report.json", "{");
  expectRefusal({"merge", "good", "bad", "--out=out"},
                "'bad/findings/3f1965c420c3/report.json': not a report");
  write("bad/stats.json", R"({"format_version": 2})");
  expectRefusal({"merge", "good", "bad", "--out=out"},
                "'bad/stats.json': its format version is 2");
  EXPECT_FALSE(fs::exists("out"));
}

TEST_F(Cluster, ARequeuedTaskGoesOnWhereItWasStopped) {
  ASSERT_NO_FATAL_FAILURE(runWithSlurm(R"(
    out="it's 100%a run"
    "$@" --tasks 2 --runs 400 --time 1h --seed 7 --out "$out" --json >submitted
    array=$(squeue --noheader --name=shapefuzz --format=%F | head -n 1)
    until ls "$out"/tasks/0/findings/* >/dev/null 2>&1; do
      squeue --noheader --job="${array}_0" | grep -q . || { cat "$out"/logs/*; exit 1; }
      sleep 0.05
    done
    scontrol requeuehold "${array}_0"
    until squeue --noheader --job="${array}_0" --format=%t | grep -qx PD; do sleep 0.1; done
    cp -r "$out/tasks/0" stopped
    scontrol release "${array}_0"
    while squeue --noheader | grep -q .; do sleep 0.2; done
  )"));
  fs::path out = "it's 100%a run";
  Json stopped = totalsIn("stopped");
  ASSERT_GT(stopped["cases"], 0);
  ASSERT_LT(stopped["cases"], 400);
  EXPECT_THAT(
      read(out / "logs/task-0.log"),
      testing::AllOf(
          HasSubstr("Task 0 has 3600.0 s left"),
          HasSubstr("DUE TO JOB REQUEUE"),
          HasSubstr(llvm::formatv("Task 0 has {0:f1} s left",
                                  3600 - stopped["seconds"].get<double>())
                        .str()),
          HasSubstr("with seed 7000000")));
  EXPECT_THAT(read(out / "logs/task-1.log"), HasSubstr("with seed 7000001"));
  EXPECT_EQ(totalsIn(out / "tasks/0")["cases"], 400);
  EXPECT_NE(totalsIn(out / "tasks/0")["op_counts"],
            totalsIn(out / "tasks/1")["op_counts"]);
  for (const auto &[name, bytes] : filesIn("stopped/findings"))
    if (name.ends_with(".mlir"))
      EXPECT_EQ(read(out / "tasks/0/findings" / name), bytes);

  EXPECT_EQ(totalsIn(out)["cases"], 800);
  expectMerged({out / "tasks/0", out / "tasks/1"}, out);
  EXPECT_FALSE(filesIn(out / "corpus").empty());
  EXPECT_FALSE(fs::exists(out / "tasks/0/corpus"));
  EXPECT_EQ(Json::parse(read("submitted"))["seed"], 7);
}

TEST_F(Cluster, WaitingEndsAsACampaignDoes) {
  // The cases that task 0 draws under the seed 1.
  json(1, planted({"fuzz", "--runs=120", "--seed=1000000", "--no-feedback",
                   "--out=seen before"}));
  fs::create_directories("damaged/tasks/1");
  write("damaged/tasks/1/stats.json", R"({"format_version": 99})");
  ASSERT_NO_FATAL_FAILURE(runWithSlurm(R"(
    submit() {
      name=$1 status=0
      shift
      "$@" --wait --json --out "$name" >"$name.json" || status=$?
      echo $status >"$name.status"
    }
    submit fresh "$@" --tasks 1 --runs 120 --seed 1 &
    submit 'seen before' "$@" --tasks 1 --runs 120 --seed 1 --no-feedback &
    submit damaged "$1" slurm --tasks 2 --runs 5 --seed 1 --target=transforms --passes=--symbol-dce &
    submit refused "$@" --tasks 1 --sbatch=--partition=absent
    wait
  )"));
  auto resultOf = [](const std::string &name, int status) {
    EXPECT_EQ(std::stoi(read(name + ".status")), status) << name;
    return Json::parse(read(name + ".json"));
  };
  EXPECT_GT(resultOf("fresh", 1)["new_findings"], 0);
  EXPECT_EQ(resultOf("seen before", 0)["unfinished_tasks"], Json::array());
  Json damaged = resultOf("damaged", 3);
  EXPECT_EQ(damaged["unfinished_tasks"], Json::array({1}));
  EXPECT_EQ(damaged["cases"], 5);
  EXPECT_THAT(read("damaged/logs/merge.log"), HasSubstr("tasks/1/stats.json"));
  EXPECT_THAT(resultOf("refused", 2)["error"].get<std::string>(),
              HasSubstr("invalid partition"));
}

TEST_F(Cluster, OnlyANewSubmissionRenewsATasksTime) {
  auto runTask = [](StringRef submission) {
    ToolRun result = execute(
        planted({"/usr/bin/env", "SLURM_ARRAY_TASK_ID=0", kShapefuzz, "slurm",
                 "--tasks=1", "--time=0.3s", "--role=task", submission}));
    EXPECT_EQ(result.status, 0) << result.errors;
    return totalsIn("shapefuzz-out/tasks/0")["seconds"].get<double>();
  };
  double first = runTask("--submission=a");
  EXPECT_EQ(runTask("--submission=a"), first);
  EXPECT_GE(runTask("--submission=b"), first + 0.3);
}

TEST_F(Cluster, SlurmChecksItsFlagsBeforeItSubmits) {
  Json commands = json(0, {"slurm", "--tasks=32", "-j8", "--time=8h",
                           "--sbatch=--partition=gpu", "--sbatch=--gres=gpu:2",
                           "--dry-run"})["commands"];
  EXPECT_THAT(
      commands[0].get<std::vector<std::string>>(),
      testing::IsSupersetOf({"--array=0-31", "--cpus-per-task=8", "--time=490",
                             "--partition=gpu", "--gres=gpu:2"}));
  auto merge = commands[1].get<std::vector<std::string>>();
  EXPECT_THAT(merge, testing::Contains("--partition=gpu"));
  EXPECT_THAT(merge, testing::Not(testing::Contains("--gres=gpu:2")));
  expectRefusal({"slurm"}, "--tasks is required");
  expectRefusal({"slurm", "--tasks=2", "--dry-run", "--sbatch=gpu"},
                "'gpu' is no flag");
  expectRefusal({"slurm", "--tasks=2", "--dry-run", "--sbatch=--array=1"},
                "--tasks makes the array");
  expectRefusal({"slurm", "--tasks=2", "--dry-run", "--out=a\\b"},
                "has a backslash");
  expectRefusal({"slurm", "--tasks=2", "--dry-run", "--plant=absent"},
                "unknown fault 'absent'");
  expectRefusal({"slurm", "--tasks=2", "--dry-run", "--known-bugs=absent"},
                "'absent': No such file");
  EXPECT_TRUE(fs::is_empty("."));
  ToolRun bare = execute(
      {"/usr/bin/env", "PATH=/absent", kShapefuzz, "slurm", "--tasks=2"});
  EXPECT_EQ(bare.status, 2);
  EXPECT_THAT(bare.errors, HasSubstr("sbatch is not on PATH"));
}

} // namespace
} // namespace shapefuzz
