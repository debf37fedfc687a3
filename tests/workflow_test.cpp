// Checks the workflows, and runs their steps as GitHub's runner would.

#include "tests/program_test.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
namespace yaml = llvm::yaml;
using Json = nlohmann::json;
using llvm::StringRef;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char *kWorkflow =
    SHAPEFUZZ_SOURCE_DIR "/.github/workflows/nightly.yml";
constexpr const char *kPullRequest =
    SHAPEFUZZ_SOURCE_DIR "/.github/workflows/pull-request.yml";

/// Every scalar becomes a string.
Json toJson(yaml::Node *node) {
  llvm::SmallString<64> storage;
  Json json;
  if (auto *scalar = llvm::dyn_cast<yaml::ScalarNode>(node))
    json = scalar->getValue(storage).str();
  else if (auto *block = llvm::dyn_cast<yaml::BlockScalarNode>(node))
    json = block->getValue().str();
  else if (auto *sequence = llvm::dyn_cast<yaml::SequenceNode>(node))
    for (yaml::Node &element : *sequence)
      json.push_back(toJson(&element));
  else if (auto *mapping = llvm::dyn_cast<yaml::MappingNode>(node))
    for (yaml::KeyValueNode &entry : *mapping) {
      std::string key = toJson(entry.getKey());
      json[key] = toJson(entry.getValue());
    }
  return json;
}

class Workflow : public ProgramTest {
protected:
  void SetUp() override {
    ProgramTest::SetUp();
    load(kWorkflow);
    workflow["env"]["TIME"] = "1h";
  }

  void load(const char *file) {
    std::string text = read(file);
    llvm::SourceMgr sources;
    workflow = toJson(yaml::Stream(text, sources).begin()->getRoot());
  }

  /// Runs the job in a fresh workspace, in which `compiler` is `mlirOpt` after
  /// the shell command `fault`. Gives the ids of the steps that failed.
  std::vector<std::string> night(StringRef mlirOpt, StringRef fault) {
    fs::current_path(folder);
    for (const char *name : {"workspace", "artifact", "path", "summary"})
      fs::remove_all(name);
    fs::create_directory("workspace");
    fs::current_path("workspace");
    writeProgram("compiler",
                 llvm::formatv("text=$(cat)\n{0}\necho \"$text\" | {1} \"$@\"",
                               fault, mlirOpt)
                     .str());
    std::vector<std::string> failed;
    for (const Json &step : workflow["jobs"]["fuzz"]["steps"]) {
      if (step.contains("if"))
        EXPECT_THAT(
            step["if"].get<std::string>(),
            testing::MatchesRegex(
                R"(\$\{\{ (always|!cancelled)\(\) && steps.(restore|build).outcome == 'success' \}\})"));
      else if (!failed.empty())
        continue;
      if (step.contains("uses"))
        standIn(step);
      else if (!runScript(step["run"]))
        failed.push_back(step["id"]);
    }
    fs::current_path(folder);
    return failed;
  }

  Json workflow;
  std::string log;

private:
  static void writeProgram(StringRef name, const std::string &script) {
    write(name, "#!/bin/sh\n" + script + "\n");
    fs::permissions(name.str(), fs::perms::owner_all);
  }

  /// For GitHub's own actions, and for the build.
  void standIn(const Json &step) {
    std::string uses = step["uses"];
    StringRef action = StringRef(uses).split('@').first;
    constexpr auto kTree = fs::copy_options::recursive;
    if (action == "actions/checkout") {
      fs::path root = step.value("with", Json::object()).value("path", ".");
      fs::create_directory(root);
      fs::create_symlink(SHAPEFUZZ_SOURCE_DIR "/corpus", root / "corpus");
      writeProgram((root / "run").native(),
                   "mkdir build && ln -s '" SHAPEFUZZ_BIN_DIR "' build/bin");
      return;
    }
    std::string paths = step["with"]["path"];
    if (action == "actions/cache/restore") {
      if (fs::exists("../cache"))
        fs::copy("../cache", paths, kTree);
    } else if (action == "actions/cache/save") {
      fs::remove_all("../cache");
      fs::copy(paths, "../cache", kTree);
    } else {
      ASSERT_EQ(action, "actions/upload-artifact");
      for (StringRef path : llvm::split(StringRef(paths).trim(), '\n')) {
        fs::create_directories("../artifact/" + path.str());
        fs::copy(path.str(), "../artifact/" + path.str(), kTree);
      }
    }
  }

  bool runScript(const std::string &script) {
    std::string added = fs::exists("../path") ? read("../path") : "";
    std::ranges::replace(added, '\n', ':');
    // One worker makes a seed decide the cases.
    std::vector<std::string> words = {
        "/usr/bin/env", "PATH=" + added + "/usr/bin:/bin",
        "GITHUB_PATH=../path", "GITHUB_STEP_SUMMARY=../summary",
        "OMP_NUM_THREADS=1"};
    for (const auto &entry : workflow["env"].items())
      words.push_back(entry.key() + "=" + entry.value().get<std::string>());
    llvm::append_values(words, "sh", "-ec", script);
    ToolRun result =
        execute(std::vector<StringRef>(words.begin(), words.end()));
    log += result.output + result.errors;
    return result.status == 0;
  }
};

TEST_F(Workflow, PassesActionlint) {
  const char *actionlint = SHAPEFUZZ_BIN_DIR "/../actionlint/bin/actionlint";
  ASSERT_TRUE(fs::exists(actionlint))
      << "with micromamba on PATH, './run tests' installs " << actionlint;
  ToolRun result = execute({actionlint, kWorkflow, kPullRequest});
  EXPECT_EQ(result.status, 0) << result.output << result.errors;
}

TEST_F(Workflow, RunsAsItIsShipped) {
  workflow["env"]["FUZZ_FLAGS"] =
      workflow["env"]["FUZZ_FLAGS"].get<std::string>() +
      " --runs=3 --seed=1 --device=emulator";
  std::vector<std::string> failed = night("", "");
  Json totals = Json::parse(read("cache/stats.json"));
  if (totals["findings"] > totals["known"])
    EXPECT_THAT(failed, ElementsAre("fuzz")) << log;
  else
    EXPECT_THAT(failed, IsEmpty()) << log;
  EXPECT_THAT(log,
              HasSubstr("still fails    corpus/mlir/index_cast_pair.mlir"));
  EXPECT_EQ(totals["cases"], 3);
}

TEST_F(Workflow, FailsOnlyOnTheNightThatBringsSomethingNew) {
  write("case.mlir", R"(// shapefuzz-case: 1
// target: opt
// tool: mlir-opt
// passes: --symbol-dce
// expect: MLIR 19.0.0: pass
func.func @main(%x: i32) -> i32 {
  return %x : i32
}
)");
  workflow["env"]["REPLAY_FLAGS"] = "../case.mlir --tool ./compiler";
  auto useSeed = [&](int seed) {
    workflow["env"]["FUZZ_FLAGS"] =
        "--target opt --tool ./compiler --passes=--cse --no-reduce --runs=6 "
        "--seed=" +
        std::to_string(seed);
  };
  auto failsOn = [](const std::string &pattern, const std::string &signal) {
    return "case \"$* $text\" in " + pattern + ") kill -" + signal +
           " $$;; esac\n";
  };
  auto corpus = [] {
    return std::set<fs::path>(fs::directory_iterator("cache/corpus"), {});
  };
  const char *newer = SHAPEFUZZ_LLVM_BIN_DIR "/mlir-opt";
  std::string bug = failsOn("*--cse*func.func*", "SEGV");
  std::string regression = failsOn("*--symbol-dce*func.func*", "SEGV");

  useSeed(1);
  EXPECT_THAT(night("mlir-opt-19", ""), IsEmpty()) << log;
  std::set<fs::path> kept = corpus();
  EXPECT_FALSE(kept.empty());

  useSeed(2);
  EXPECT_THAT(night("mlir-opt-19", bug + regression),
              ElementsAre("replay", "fuzz"))
      << log;
  EXPECT_THAT(read("artifact/reports/junit.xml"), HasSubstr("<failure"));
  EXPECT_THAT(read("artifact/reports/report.html"),
              HasSubstr("LLVM version 19"));
  fs::path finding = *fs::directory_iterator("artifact/campaign/findings");
  Json count = Json::parse(read(finding / "report.json"))["count"];

  useSeed(3);
  EXPECT_THAT(night(newer, bug + regression), IsEmpty()) << log;
  EXPECT_GT(Json::parse(read(finding / "report.json"))["count"], count);

  useSeed(4);
  EXPECT_THAT(night(newer, failsOn("*--cse*func.func*", "ILL") + regression),
              ElementsAre("fuzz"))
      << log;
  EXPECT_EQ(Json::parse(read("cache/stats.json"))["cases"], 4 * 6);
  EXPECT_THAT(corpus(), testing::IsSupersetOf(kept));
}

TEST_F(Workflow, APullRequestFailsOnlyForWhatItBrings) {
  load(kPullRequest);
  Json &variables = workflow["env"];
  variables["FUZZ_FLAGS"] = variables["FUZZ_FLAGS"].get<std::string>() +
                            " --runs=2 --seed=1 --passes=--cse";
  EXPECT_THAT(night("", ""), IsEmpty()) << log;
  EXPECT_THAT(read("summary"), HasSubstr("No findings"));

  variables["BUILD"] = "./run && cp ../compiler .";
  variables["TOOL"] = "compiler";
  const char *stock = SHAPEFUZZ_LLVM_BIN_DIR "/mlir-opt";
  EXPECT_THAT(
      night(stock,
            R"(case "$* $text" in *--cse*func.func*) kill -SEGV $$;; esac)"),
      IsEmpty())
      << log;
  variables["FUZZ_FLAGS"] =
      variables["FUZZ_FLAGS"].get<std::string>() + " --no-reduce";
  EXPECT_THAT(
      night(
          stock,
          R"(case "$0 $* $text" in *head/compiler*--cse*func.func*) kill -SEGV $$;; esac)"),
      ElementsAre("fuzz"))
      << log;
  EXPECT_THAT(read("summary"), HasSubstr("baseline passes"));
  EXPECT_FALSE(fs::is_empty("artifact/campaign/findings"));
}

} // namespace
} // namespace shapefuzz
