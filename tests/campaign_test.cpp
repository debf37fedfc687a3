#include "tests/campaign_test.h"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using llvm::StringRef;
using testing::HasSubstr;

class Campaign : public CampaignTest {
protected:
  /// How much a run reduces depends on the machine, so this resumes as needed.
  static Json reduceOne(StringRef campaign) {
    for (int runs = 1000;; runs *= 2) {
      ToolRun result = run(fuzzing({"--runs", std::to_string(runs), "--seed=1",
                                    "--json", "--out", campaign}));
      EXPECT_THAT(
          result.errors,
          testing::Not(HasSubstr(kReleasedId + std::string(": invalid-ir"))));
      Json totals = Json::parse(result.output);
      if (totals["reduced"] > 0 || runs >= 8000)
        return totals;
    }
  }
};

TEST_F(Campaign, ResumesAReleasedFolderAndReducesItsFindings) {
  fs::copy(SHAPEFUZZ_SOURCE_DIR "/tests/testdata/invalid_ir_campaign", "old",
           fs::copy_options::recursive);
  fs::path finding = fs::path("old/findings") / kReleasedId;
  std::string original = read(finding / "original.mlir");
  Json totals = reduceOne("old");
  EXPECT_EQ(totals["findings"], 1);
  EXPECT_EQ(totals["reduced"], 1);
  EXPECT_GT(totals["reduction_seconds"], 0);
  EXPECT_GE(totals["cases"], 1060);
  EXPECT_EQ(totals["features"], totals["feature_history"].back()["features"]);
  EXPECT_EQ(read(finding / "original.mlir"), original);
  EXPECT_LT(read(finding / "reduced.mlir").size(), original.size() / 3);
  std::vector<Json> reports = findingsIn("old");
  EXPECT_EQ(reports.front()["id"], kReleasedId);
  EXPECT_GT(reports.front()["count"], 1);
}

TEST_F(Campaign, AKnownBugFailsNoJob) {
  fuzz(1, {"--runs=600", "--seed=1", "--no-reduce", "--out=first"});
  std::string finding =
      "first/findings/" + findingsIn("first").front()["id"].get<std::string>();
  EXPECT_EQ(read(finding + "/reduced.mlir"), read(finding + "/original.mlir"));
  expectRefusal({"known", finding, "--link=https://example.org/1"},
                "is not reduced yet");
  // The fault shows with two messages.
  for (const fs::path &each : fs::directory_iterator("first/findings")) {
    ASSERT_EQ(run({"reduce", each.native()}).status, 0);
    ASSERT_EQ(run({"known", each.native(), "--link=https://example.org/1", "-o",
                   "my bugs.json"})
                  .status,
              0);
  }

  Json totals = fuzz(0, {"--runs=200", "--seed=2", "--known-bugs=my bugs.json",
                         "--out=second"});
  EXPECT_EQ(totals["known"], totals["findings"]);
  EXPECT_EQ(totals["new_findings"], 0);
  EXPECT_EQ(findingsIn("second").front()["known"]["link"],
            "https://example.org/1");

  write("bad.json", R"({"bugs": [{"name": "n"}]})");
  expectRefusal({"fuzz", "--known-bugs=bad.json"},
                "'bad.json': bug 1 (n): \"link\" must be");
  expectRefusal({"fuzz", "--known-bugs=absent.json"},
                "'absent.json': No such file");
  expectRefusal({"known", finding, "--link=l", "-o", "bad.json"},
                "'bad.json': bug 1 (n)");
  EXPECT_FALSE(fs::exists("shapefuzz-out"));
}

TEST_F(Campaign, OneSeedGivesTheSameCasesWithAndWithoutReduction) {
  Json reducing = fuzz(1, {"--runs=500", "--seed=3", "--out=a"});
  Json plain = fuzz(1, {"--runs=500", "--seed=3", "--out=b", "--no-reduce"});
  for (const char *key :
       {"op_counts", "verdicts", "feature_set", "avoided", "unblamed"})
    EXPECT_EQ(reducing[key], plain[key]) << key;
  EXPECT_GT(plain["unblamed"], 0);
  EXPECT_EQ(plain["reduction_seconds"], 0);
}

TEST_F(Campaign, TheShippedKnownBugsLoad) {
  const char *shipped = SHAPEFUZZ_SOURCE_DIR "/known-bugs.json";
  ToolRun result = run({"fuzz", "--target=transforms", "--passes=--cse",
                        "--runs=1", "--seed=1", "--known-bugs", shipped});
  EXPECT_EQ(result.status, 0) << result.errors;
  EXPECT_THAT(result.errors, testing::Not(HasSubstr("None of the known bugs")));
}

TEST_F(CampaignTest, OnIreeItDrawsSinglePassesBesideWholeCompiles) {
  ToolRun result = shell(R"(
    "$1" fuzz --target=iree --iree=')" SHAPEFUZZ_IREE_DIR R"(/3.14.0/bin' \
      --device=emulator --seed=1 --no-reduce --no-known-bugs --out=mixed &
    has() { grep -qs "$1" mixed/stats.json; }
    await 'has "\"runnable\": [1-9]" && has iree-preprocessing-'
    kill %1; wait)");
  EXPECT_EQ(result.status, 0) << result.errors;
  EXPECT_EQ(
      nlohmann::json::parse(read("mixed/stats.json"))["verdicts"]["tool-error"],
      0);
}

} // namespace
} // namespace shapefuzz
