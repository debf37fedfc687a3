// What a night can do to a campaign.

#include "tests/campaign_test.h"

#include <csignal>
#include <set>

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

/// `family PID` lists a process's descendants.
const std::string kFamily = R"sh(
family() {
  for child in $(cat /proc/$1/task/*/children 2>/dev/null); do
    echo $child; family $child
  done
}
cases() { grep -m1 '"cases"' out/stats.json 2>/dev/null | tr -dc 0-9; }
)sh";

class Survival : public CampaignTest {
protected:
  /// Each finding must open, with all of its files.
  static std::set<std::string> wholeFindings() {
    ToolRun shown = run({"report", "out"});
    EXPECT_LT(shown.status, 2) << shown.errors;
    std::set<std::string> ids;
    for (const fs::path &finding : fs::directory_iterator("out/findings")) {
      ids.insert(finding.filename());
      // The first release wrote fewer files.
      if (finding.filename() != kReleasedId)
        for (const char *file : {"report.json", "report.md", "original.mlir",
                                 "reduced.mlir", "reproduce.sh"})
          EXPECT_GT(fs::file_size(finding / file), 0U);
    }
    return ids;
  }
  static void expectNoLeftovers() {
    for (const fs::path &file : fs::recursive_directory_iterator("out"))
      if (file.parent_path().filename() != "corpus")
        EXPECT_THAT(file, Not(testing::ContainsRegex("temp-stream|\\.draft")));
  }
  static Json totals() { return Json::parse(read("out/stats.json")); }
};

// strace kills the supervisor as it is about to make its n-th rename, which is
// how every file and folder appears.
TEST_F(Survival, AKillAtAnyWriteLosesNothingAndLeavesNothingHalfWritten) {
  const std::string campaign =
      "\"$1\" fuzz --target=transforms --runs=1 --no-reduce --out=out "
      "--no-known-bugs "
      "'--seeds=" SHAPEFUZZ_SOURCE_DIR
      "/corpus/mlir/flatten_memref_of_index.mlir'; exit $?";
  int renames = 0;
  for (bool wasKilled = true; wasKilled; ++renames) {
    fs::remove_all("out");
    fs::copy(SHAPEFUZZ_SOURCE_DIR "/tests/testdata/invalid_ir_campaign", "out",
             fs::copy_options::recursive);
    ToolRun first =
        shell("strace -o /dev/null -e 'inject=/^rename:signal=KILL:when=" +
              std::to_string(renames + 1) + "' " + campaign);
    wasKilled = first.status == 128 + SIGKILL;
    ASSERT_TRUE(wasKilled || first.status == 1) << first.errors;
    size_t kept = wholeFindings().size();
    EXPECT_EQ(shell(campaign).status, kept == 1 ? 1 : 0);
    EXPECT_EQ(wholeFindings().size(), 2U);
    expectNoLeftovers();
  }
  EXPECT_GT(renames, 6);
}

TEST_F(Survival, AKilledCampaignTakesItsProcessesAlongAndResumes) {
  ToolRun killed = shell(kFamily + R"sh(
    "$@" --time=5m --seed=1 -j2 --out=out & campaign=$!
    await '[ -n "$(ls out/findings)" ] && [ "$(cases)" -gt 0 ]' 2>/dev/null
    others=$(family $campaign)
    [ -n "$others" ] || exit 1
    kill -9 $campaign
    for other in $others; do
      await "! grep -qs '^State:.[RSD]' /proc/$other/status"
    done)sh");
  ASSERT_EQ(killed.status, 0) << killed.errors;
  std::set<std::string> found = wholeFindings();
  uint64_t cases = totals()["cases"];
  run(fuzzing({"--runs=10", "--out=out"}));
  EXPECT_EQ(totals()["cases"], cases + 10);
  EXPECT_THAT(wholeFindings(), IsSupersetOf(found));
}

TEST_F(Survival, ASignalEndsEvenAStuckCampaignWithItsSummary) {
  writeTool("touch stuck; sleep 100000");
  for (const char *signal : {"INT", "TERM"}) {
    ToolRun ended = shell(llvm::formatv(R"sh(
      set -m; rm -f stuck
      "$1" fuzz --target=opt --tool=./tool --passes=--cse --timeout=1h \
        --time=1h --out=out & campaign=$!
      await '[ -e stuck ]'
      kill -{0} $campaign; wait $campaign)sh",
                                        signal));
    EXPECT_EQ(ended.status, 3) << ended.errors;
    EXPECT_THAT(ended.output, HasSubstr("Interrupted"));
    EXPECT_EQ(totals()["findings"], 0);
  }
}

// The kernel ends a process that takes too much memory with SIGKILL. Under a
// limit of its own, its allocations fail.
TEST_F(Survival, ProcessesThatRunOutOfMemoryMakeNoFinding) {
  ToolRun ended = shell(kFamily + R"sh(
    "$1" fuzz --target=transforms --time=5m --seed=1 -j2 \
      --passes=--cse --out=out & campaign=$!
    for round in {1..24}; do
      # A victim may have ended by itself, so this goes on until it hits one.
      await 'victims=($(family $campaign)); ((${#victims[@]})) &&
        victim=${victims[round % ${#victims[@]}]} &&
        if ((round % 2)); then kill -9 $victim; else prlimit -p $victim -d1; fi'
      sleep 0.1
    done 2>/dev/null
    sofar=$(cases)
    await '[ "0$(cases)" -gt $((sofar + 100)) ]'
    kill $campaign; wait $campaign)sh");
  EXPECT_LT(ended.status, 2) << ended.errors << ended.output;
  // The pass has rare bugs of its own, which show with any amount of memory.
  for (const fs::path &finding : fs::directory_iterator("out/findings"))
    EXPECT_EQ(json(1, {"replay", finding.native()})["results"][0]["status"],
              "still fails");
}

TEST_F(Survival, AFullDiskEndsTheRunWithEveryFindingWritten) {
  if (shell("unshare -rm true").status != 0)
    GTEST_SKIP() << "a small disk needs user namespaces";
  write("night.sh", R"sh(
    mount -t tmpfs -o size=4m none disk
    "$@" --time=5m --seed=1 --out=disk/out & campaign=$!
    until [ -e disk/out/corpus ]; do sleep 0.01; done
    while kill -0 $campaign 2>/dev/null && [ ! -e disk/filler ]; do
      cat /dev/zero > disk/filler
    done 2>/dev/null
    wait $campaign; status=$?
    cp -r disk/out out; exit $status)sh");
  ToolRun ended = shell(R"sh(mkdir disk; unshare -rm bash night.sh "$@")sh");
  EXPECT_THAT(ended.status, testing::AnyOf(1, 3)) << ended.errors;
  EXPECT_THAT(ended.errors, HasSubstr("stopped early, with nothing lost"));
  EXPECT_THAT(ended.errors, HasSubstr("No space left on device"));
  EXPECT_EQ(wholeFindings().size(), totals()["findings"]);
  expectNoLeftovers();
  uint64_t cases = totals()["cases"];
  run(fuzzing({"--runs=5", "--out=out"}));
  EXPECT_EQ(totals()["cases"], cases + 5);
}

} // namespace
} // namespace shapefuzz
