// What users stored with format 1: a campaign of one case on each target, with
// its known-bugs entry and its regression case, and one of a miscompile that
// was blamed on a pipeline of IREE. Only the paths of the programs were edited.

#include "tests/campaign_test.h"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using llvm::StringRef;
using Words = std::vector<StringRef>;

constexpr const char *kIree = "--iree=" SHAPEFUZZ_IREE_DIR "/3.14.0/bin";
constexpr const char *kCasts =
    "--seeds=" SHAPEFUZZ_SOURCE_DIR "/corpus/mlir/index_cast_pair.mlir";
constexpr const char *kFill = "--seeds=" SHAPEFUZZ_SOURCE_DIR
                              "/corpus/iree/fill_through_converting_copy.mlir";
constexpr const char *kBatch = "--seeds=" SHAPEFUZZ_SOURCE_DIR
                               "/corpus/iree/batch_reduce_over_threads.mlir";

struct Stored {
  const char *name;
  const char *id;
  Words flags;
};

class Format1 : public CampaignTest,
                public testing::WithParamInterface<Stored> {
protected:
  void SetUp() override {
    CampaignTest::SetUp();
    fs::copy(SHAPEFUZZ_SOURCE_DIR "/tests/testdata/format-1", ".",
             fs::copy_options::recursive);
  }
  static Words again(Words more) {
    llvm::append_values(
        more, "--runs=1", "--seed=1", "--no-feedback", "--target",
        StringRef(GetParam().name) == "kernel" ? "iree" : GetParam().name);
    llvm::append_range(more, GetParam().flags);
    more.insert(more.begin(), "fuzz");
    return more;
  }
};

TEST_P(Format1, IsReportedAndMergedWithItsId) {
  json(0, {"merge", "gpu", "transforms", "opt", "iree", "kernel", "--out=all"});
  for (StringRef folder : {GetParam().name, "all"})
    EXPECT_EQ(llvm::count_if(json(0, {"report", folder})["findings"],
                             [](const Json &finding) {
                               return finding["id"] == GetParam().id;
                             }),
              1)
        << folder.str();
}

TEST_P(Format1, StillFails) {
  std::string kept = "cases/" + std::string(GetParam().name) + ".mlir";
  Json results = json(1, {"replay", GetParam().name, kept, kIree,
                          "--device=emulator"})["results"];
  EXPECT_EQ(results[0]["status"], "still fails");
  EXPECT_EQ(results[1]["status"], "still fails");
}

TEST_P(Format1, TakesItsBugForARepeatWhenResumed) {
  EXPECT_EQ(json(0, again({"--out", GetParam().name}))["cases"], 2);
  std::vector<Json> findings = findingsIn(GetParam().name);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0]["id"], GetParam().id);
  EXPECT_EQ(findings[0]["count"], 2);
}

TEST_P(Format1, KnowsItsStoredFinding) {
  EXPECT_EQ(json(0, again({"--out", GetParam().name,
                           "--known-bugs=known-bugs.json"}))["known"],
            1);
}

TEST_P(Format1, KnowsItsBugInANewCampaignIfItReducesAsBefore) {
  run(again({"--out=new", "--no-reduce"}));
  json(0, {"reduce",
           "new/findings/" + findingsIn("new").at(0)["id"].get<std::string>()});
  // More inputs let the GPU case lose the ops that its entry asks for, and an
  // entry for a whole pass must not claim a case that lacks them.
  bool reducesAsBefore = StringRef(GetParam().name) != "gpu";
  EXPECT_EQ(
      json(0, again({"--out=new", "--known-bugs=known-bugs.json"}))["known"],
      reducesAsBefore ? 1 : 0);
}

INSTANTIATE_TEST_SUITE_P(
    Targets, Format1,
    testing::Values(
        Stored{"gpu",
               "6359675655cc",
               {"--device=emulator", "--plant=grid-rounds-down",
                "--pipeline=basic", "--seeds=square.mlir"}},
        Stored{
            "transforms", "3657135a66b2", {"--passes=--canonicalize", kCasts}},
        Stored{"opt",
               "6eefdd6ff425",
               {"--tool=mlir-opt-22", "--passes=--canonicalize", kCasts}},
        Stored{"iree",
               "9d7f0f9ab0ea",
               {kIree, "--device=emulator", "--chip=gfx942",
                "--pipeline=dispatches", kFill}},
        Stored{"kernel",
               "74920acf0427",
               {kIree, "--device=emulator", "--chip=gfx942", "--pipeline=whole",
                kBatch}}),
    [](const auto &info) { return info.param.name; });

} // namespace
} // namespace shapefuzz
