// Runs shapefuzz-fuzzer as ClusterFuzz would.

#include "tests/campaign_test.h"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Words = std::vector<StringRef>;

const Words kClean = {"--target=transforms", "--passes=--cse"};
const Words kFaulty = {"--target=transforms", "--plant=unit-dims-empty-group",
                       "--passes=--sf-fold-reshape-unit-dims"};

class Fuzzer : public CampaignTest {
protected:
  static Words joined(Words first, const Words &second) {
    llvm::append_range(first, second);
    return first;
  }
  static ToolRun fuzzer(const Words &flags, const Words &more) {
    return execute(
        joined(joined({SHAPEFUZZ_BIN_DIR "/shapefuzz-fuzzer"}, flags), more));
  }
  static std::vector<std::string> filesIn(const fs::path &path,
                                          StringRef prefix = "") {
    std::vector<std::string> files;
    for (const fs::path &file : fs::directory_iterator(path))
      if (StringRef(file.filename().native()).starts_with(prefix))
        files.push_back(file);
    return files;
  }
};

TEST_F(Fuzzer, AFindingLeavesACrashFileThatRepeatsItAndReduces) {
  ToolRun found = fuzzer(kFaulty, {"-seed=1", "-runs=3000"});
  EXPECT_EQ(found.status, 77) << found.errors;
  EXPECT_THAT(found.errors, HasSubstr("sf-fold-reshape-unit-dims"));
  ASSERT_EQ(filesIn(".", "crash-").size(), 1U);
  // ClusterFuzz gives a test case another name.
  fs::rename(filesIn(".", "crash-").front(), "the case");
  EXPECT_EQ(fuzzer(kFaulty, {"the case"}).status, 77);
  EXPECT_EQ(fuzzer(kClean, {"the case"}).status, 0);

  nlohmann::json report = json(1, joined({"check", "the case"}, kFaulty));
  EXPECT_EQ(report["planted_fault"], "unit-dims-empty-group");
  ToolRun reduced =
      run(joined({"reduce", "the case", "-o", "small.mlir"}, kFaulty));
  ASSERT_EQ(reduced.status, 0) << reduced.errors;
  EXPECT_LT(StringRef(read("small.mlir")).count('\n'), 16U);
  EXPECT_EQ(json(1, joined({"check", "small.mlir"}, kFaulty))["verdict"],
            report["verdict"]);
}

TEST_F(Fuzzer, GoesOnPastAKnownBugThatCrashes) {
  const Words target = {"--target=transforms", "--passes=--flatten-memref"};
  const Words seeded =
      joined(target, {"--seeds=" SHAPEFUZZ_SOURCE_DIR
                      "/corpus/mlir/flatten_memref_of_index.mlir"});
  EXPECT_NE(fuzzer(seeded, {"-seed=1", "-runs=5"}).status, 0);
  ASSERT_EQ(filesIn(".", "crash-").size(), 1U);
  std::string crash = filesIn(".", "crash-").front();
  EXPECT_EQ(json(1, joined({"check", crash}, target))["verdict"], "crash");

  json(1,
       joined({"fuzz", "--runs=1", "--no-reduce", "--no-known-bugs"}, seeded));
  std::string finding = filesIn("shapefuzz-out/findings").front();
  ASSERT_EQ(run({"reduce", finding}).status, 0);
  ASSERT_EQ(run({"known", finding, "--link=l", "-o", "bugs.json"}).status, 0);
  EXPECT_EQ(fuzzer(target, {"--known-bugs=bugs.json", crash, crash}).status, 0);
  ToolRun past =
      fuzzer(seeded, {"--known-bugs=bugs.json", "-seed=1", "-runs=5"});
  EXPECT_THAT(past.errors, HasSubstr("Done 5 runs"));
  EXPECT_EQ(fuzzer(kFaulty, {"--known-bugs=bugs.json", "-seed=1", "-runs=3000"})
                .status,
            77);
}

TEST_F(Fuzzer, JobsFillACorpusThatMergesAndFeedsACampaign) {
  fs::create_directory("all");
  fs::create_directory("few");
  ToolRun jobs = fuzzer(kClean, {"-jobs=2", "-workers=2", "-runs=60", "all"});
  EXPECT_EQ(jobs.status, 0) << jobs.errors;
  EXPECT_THAT(read("fuzz-1.log"), HasSubstr("Done 60 runs"));
  ToolRun merged = fuzzer(kClean, {"-merge=1", "few", "all"});
  EXPECT_EQ(merged.status, 0) << merged.errors;
  EXPECT_THAT(filesIn("few"), Not(IsEmpty()));
  EXPECT_LE(filesIn("few").size(), filesIn("all").size());

  size_t before = filesIn("few").size();
  json(0, joined({"fuzz", "--runs=1", "--corpus=few"}, kClean));
  EXPECT_EQ(filesIn("few").size(), before + 1);
  EXPECT_EQ(fuzzer(kClean, {"-runs=0", "few"}).status, 0);
}

TEST_F(Fuzzer, ForkModeFindsTheFault) {
  fs::create_directory("corpus");
  ToolRun forked =
      fuzzer(kFaulty, {"-fork=2", "-seed=1", "-max_total_time=300", "corpus"});
  EXPECT_EQ(forked.status, 77) << forked.errors;
  ASSERT_THAT(filesIn(".", "crash-"), Not(IsEmpty()));
  EXPECT_EQ(fuzzer(kFaulty, {filesIn(".", "crash-").front()}).status, 77);
}

TEST_F(Fuzzer, RunsKernelsWithoutAnyFlag) {
  ToolRun result = fuzzer({}, {"-seed=1", "-runs=6"});
  EXPECT_EQ(result.status, 0) << result.errors;
  EXPECT_THAT(result.errors, HasSubstr("NEW"));
}

TEST_F(Fuzzer, RefusesWhatItCannotRunInProcess) {
  for (auto [flag, cause] :
       {std::pair("--target=iree", "use 'shapefuzz fuzz'"),
        std::pair("--target", "write --target=VALUE"),
        std::pair("--known-bugs=absent.json", "No such file")}) {
    ToolRun result = fuzzer({flag}, {"-runs=1"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }
}

} // namespace
} // namespace shapefuzz
