#include "fuzz/campaign/ledger.h"
#include "fuzz/campaign/reduction_budget.h"
#include "fuzz/feedback/change_seeker.h"
#include "fuzz/feedback/repeat_tracker.h"
#include "llvm/Support/FileSystem.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using namespace std::chrono_literals;
using Subfolder = CampaignFolder::Subfolder;
using testing::ElementsAre;

/// A wrong result for a program with these ops, all of which the pass rewrote.
Report wrong(Blame blame, std::initializer_list<const char *> ops) {
  std::string program = llvm::join(ops, "\n");
  return {{program},
          {.verdict = Verdict::WrongResult,
           .blame = std::move(blame),
           .before = program,
           .after = "test.made"},
          {.target = "transforms",
           .compiler = "MLIR 22",
           .flags = {"--target=transforms"}}};
}

const Blame kFolder{.pass = "canonicalize", .folder = true};

class LedgerTest : public testing::Test, public CampaignObserver {
protected:
  void SetUp() override {
    llvm::SmallString<128> made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("shapefuzz", made));
    options.folder = made.c_str();
    resume();
  }
  void TearDown() override { std::filesystem::remove_all(options.folder); }
  void onNewFinding(const Judgement &,
                    const std::filesystem::path &path) override {
    announced.push_back(path.filename());
  }

  void resume() {
    folder.reset();
    folder = llvm::cantFail(CampaignFolder::open(options.folder));
    announced.clear();
    llvm::cantFail(ledger.emplace(*folder, options, *this).load());
  }
  std::string record(const Report &report) {
    ++folder->statistics.cases;
    return llvm::cantFail(ledger->record(report, Handling::Checked));
  }
  void reduce(const std::string &id, const Report &to) {
    llvm::cantFail(ledger->noteReduction(id, to, /*finished=*/true));
  }
  Finding stored(const std::string &id) {
    return llvm::cantFail(readFinding(folder->pathOf(Subfolder::Findings, id)));
  }
  std::vector<Finding> samples() {
    return llvm::cantFail(folder->read(Subfolder::Samples));
  }
  uint64_t newFindings() {
    CampaignResult result;
    ledger->summarize(result);
    return result.newFindings;
  }
  void know(const Report &report) {
    options.knownBugs =
        KnownBugs{{{"bug", "link"}, {"MLIR 22"}, {fingerprintOf(report)}}};
  }

  CampaignOptions options;
  std::optional<CampaignFolder> folder;
  std::optional<Ledger> ledger;
  std::vector<std::string> announced;
};

TEST_F(LedgerTest, SplitsASecondBugOffAndCountsItsRepeatsApart) {
  std::string first = record(wrong(kFolder, {"test.a", "test.x"}));
  reduce(first, wrong(kFolder, {"test.a"}));
  EXPECT_EQ(record(wrong(kFolder, {"test.b", "test.x"})), first);
  resume();
  ASSERT_EQ(samples().size(), 1U);
  std::string second = samples().front().id;
  reduce(second, wrong(kFolder, {"test.b"}));
  EXPECT_THAT(announced, ElementsAre(second));
  EXPECT_EQ(newFindings(), 1U);
  EXPECT_TRUE(samples().empty());

  EXPECT_EQ(record(wrong(kFolder, {"test.b", "test.y"})), second);
  EXPECT_EQ(stored(first).count, 1U);
  EXPECT_EQ(stored(second).count, 2U);
  EXPECT_EQ(stored(second).duplicateOf, std::nullopt);
}

TEST_F(LedgerTest, KeepsFewSamplesAndDropsThoseOfTheSameBug) {
  std::string id;
  for (int repeat = 0; repeat < 100; ++repeat)
    id = record(wrong(kFolder,
                      {"test.a", ("test.x" + std::to_string(repeat)).c_str()}));
  EXPECT_EQ(samples().size(), 3U);
  for (const Finding &sample : samples())
    reduce(sample.id, wrong(kFolder, {"test.a"}));
  reduce(id, wrong(kFolder, {"test.a"}));
  EXPECT_TRUE(samples().empty());
  EXPECT_EQ(folder->statistics.findings, 1U);
  EXPECT_EQ(stored(id).count, 100U);
}

TEST_F(LedgerTest, MarksTheYoungerOfTwoFacesAsADuplicate) {
  std::string older = record(wrong({.pass = "a"}, {"test.a", "test.x"}));
  std::string younger = record(wrong({.pass = "b"}, {"test.a", "test.y"}));
  reduce(younger, wrong({.pass = "b"}, {"test.a"}));
  EXPECT_EQ(newFindings(), 2U);
  reduce(older, wrong({.pass = "a"}, {"test.a"}));
  EXPECT_EQ(stored(younger).duplicateOf, older);
  EXPECT_EQ(newFindings(), 1U);
  resume();
  EXPECT_EQ(record(wrong({.pass = "b"}, {"test.a", "test.z"})), younger);
  EXPECT_EQ(folder->statistics.findings, 1U);
  EXPECT_EQ(folder->statistics.duplicates, 1U);
  EXPECT_EQ(newFindings(), 0U);
}

TEST_F(LedgerTest, FollowsTheKnownBugsFileAsItChanges) {
  Report small = wrong({.pass = "a"}, {"test.a"});
  std::string id = record(wrong({.pass = "a"}, {"test.a", "test.x", "test.y"}));
  reduce(id, small);
  know(small);
  resume();
  EXPECT_EQ(stored(id).known, (BugLink{"bug", "link"}));
  options.knownBugs.reset();
  resume();
  EXPECT_EQ(folder->statistics.known, 1U);
  options.knownBugs.emplace();
  resume();
  EXPECT_EQ(stored(id).known, std::nullopt);
  EXPECT_EQ(newFindings(), 0U);
}

TEST_F(LedgerTest, AFindingThatOnlySeemedKnownIsNewOnceReduced) {
  Blame pattern{.pass = "a", .pattern = "P"};
  know(wrong(pattern, {"test.a"}));
  std::string id = record(wrong(pattern, {"test.a", "test.b", "test.c"}));
  EXPECT_EQ(newFindings(), 0U);
  resume();
  reduce(id, wrong(pattern, {"test.b"}));
  EXPECT_THAT(announced, ElementsAre(id));
  EXPECT_EQ(newFindings(), 1U);
}

TEST_F(LedgerTest, AFindingTakesRepeatsWithAFinerBlameUntilItHasOne) {
  auto finer = [](const char *pattern) {
    Report report = wrong({.pass = "a", .pattern = pattern}, {"test.a"});
    report.setup.blameRevision = 2;
    return report;
  };
  std::string id = record(wrong({.pass = "a"}, {"test.a"}));
  resume();
  EXPECT_EQ(record(finer("P")), id);
  reduce(id, finer("P"));
  resume();
  EXPECT_EQ(record(finer("P")), id);
  EXPECT_EQ(newFindings(), 0U);
  EXPECT_NE(record(finer("Q")), id);
}

TEST_F(LedgerTest, CountsNoRegressionUnderAnOldBug) {
  auto on = [](OnBaseline outcome) {
    Report report = wrong(kFolder, {"test.a"});
    report.judgement.baseline = outcome;
    return report;
  };
  std::string old = record(on(OnBaseline::Fails));
  reduce(old, on(OnBaseline::Fails));
  EXPECT_EQ(newFindings(), 0U);
  std::string regression = record(on(OnBaseline::Passes));
  reduce(regression, on(OnBaseline::Passes));
  EXPECT_THAT(announced, ElementsAre(regression));
  EXPECT_EQ(newFindings(), 1U);
  resume();
  EXPECT_EQ(record(on(OnBaseline::Fails)), old);
  EXPECT_EQ(record(on(OnBaseline::Unknown)), regression);

  Report other = wrong({.pass = "canonicalize", .pattern = "P"}, {"test.b"});
  other.judgement.baseline = OnBaseline::Passes;
  EXPECT_EQ(stored(record(other)).duplicateOf, regression);
}

TEST_F(LedgerTest, ShowsRepeatsAsUnconfirmedUntilTheyAreReduced) {
  std::string id = record(wrong(kFolder, {"test.a"}));
  reduce(id, wrong(kFolder, {"test.a"}));
  for (const char *other : {"test.x", "test.y", "test.z"})
    record(wrong(kFolder, {"test.b", other}));
  EXPECT_EQ(stored(id).unconfirmed, 3U);
  ASSERT_EQ(samples().size(), 3U);
  for (const Finding &sample : samples())
    reduce(sample.id, wrong(kFolder, {"test.b"}));
  EXPECT_EQ(stored(id).unconfirmed, 0U);
  EXPECT_EQ(stored(id).count, 1U);
  EXPECT_EQ(folder->statistics.findings, 2U);
}

TEST_F(LedgerTest, GroupsByShippedBugAndLetsNoSilentOneSlipIn) {
  options.findShippedBug = [](const Report &report, bool) {
    return formOf(report).contains("test.listed")
               ? std::optional(BugLink{"bug", "link", "bug.mlir"})
               : std::nullopt;
  };
  auto add = [&](const Report &report) {
    std::string id = record(report);
    reduce(id, report);
    return id;
  };
  std::string first =
      add(wrong({.pass = "a"}, {"test.listed", "test.a", "test.b"}));
  EXPECT_EQ(stored(add(wrong({.pass = "b"}, {"test.listed"}))).duplicateOf,
            first);
  EXPECT_EQ(newFindings(), 0U);
  record(wrong({.pass = "a"}, {"test.a", "test.b", "test.x"}));
  reduce(samples().front().id, wrong({.pass = "a"}, {"test.a", "test.b"}));
  EXPECT_EQ(newFindings(), 1U);
}

TEST(ReductionBudget, ANewFindingBorrowsFromTheOthers) {
  ReductionBudget budget;
  for (int index = 0; index < 2000; ++index)
    budget.earn(10ms);
  EXPECT_EQ(budget.grantAtOnce(0, {}), Seconds(16));
  EXPECT_EQ(budget.grant(0, 1, {}), std::nullopt);
  EXPECT_EQ(budget.grantAtOnce(1, {10s}), Seconds(10));
  EXPECT_EQ(budget.grantAtOnce(2, {}), std::nullopt);
}

TEST(ReductionBudget, ASlowCompilerDoesNotMakeTurnsEndless) {
  ReductionBudget budget;
  budget.earn(4s);
  EXPECT_EQ(budget.grantAtOnce(0, {}), Seconds(180));
  EXPECT_EQ(budget.grantAtOnce(1, {}), Seconds(360));
}

TEST(ReductionBudget, IsOverdrawnUntilTheSearchHasCaughtUp) {
  ReductionBudget budget;
  for (int finding = 0; finding < 3; ++finding)
    budget.grantAtOnce(0, {});
  EXPECT_FALSE(budget.isOverdrawn());
  budget.grantAtOnce(0, {});
  EXPECT_TRUE(budget.isOverdrawn());
  budget.earn(20s);
  EXPECT_FALSE(budget.isOverdrawn());
}

TEST(ReductionBudget, ClosesSoonerWhenMoreFindingsWait) {
  ReductionBudget budget;
  for (int index = 0; index < 2000; ++index)
    budget.earn(100ms);
  budget.grantAtOnce(0, {}, 100s);
  budget.noteFinished(2s);
  EXPECT_EQ(budget.grant(0, 1, {20s}, 1), std::nullopt);
  EXPECT_NE(budget.grant(0, 15, {20s}, 15), std::nullopt);
}

TEST(ChangeSeeker, PrefersThePassAndOpThatMadeADifference) {
  ChangeSeeker seeker;
  auto traitsOf = [](int index) {
    return Traits{"pass" + std::to_string(index % 7),
                  "op" + std::to_string(index % 11),
                  "noise" + std::to_string(index % 13)};
  };
  EXPECT_FALSE(seeker.isPromising(traitsOf(0)));
  for (int index = 0; index < 400; ++index) {
    seeker.add(traitsOf(index), index % 77 == 0);
    seeker.isPromising(traitsOf(index));
  }
  EXPECT_TRUE(seeker.isPromising(traitsOf(77)));
  EXPECT_FALSE(seeker.isPromising(traitsOf(1)));
}

TEST(ReductionBudget, NeverGivesMoreThanAFifthAndAllOfItByTheEnd) {
  ReductionBudget budget;
  Seconds fuzzed = 0s;
  Seconds reduced = 0s;
  for (unsigned attempts = 0; fuzzed + reduced < 600s;) {
    if (std::optional<Seconds> turn =
            budget.grant(attempts / 5, 5, {600s - fuzzed - reduced})) {
      reduced += *turn;
      ++attempts;
    } else {
      fuzzed += 50ms;
      budget.earn(50ms);
    }
    ASSERT_LE(reduced.count(), (fuzzed + reduced).count() / 5 + 1e-6);
  }
  EXPECT_NEAR(reduced.count(), 120, 0.5);
}

TEST(ReductionBudget, SavesUpUnlessTheLastCaseHasBegun) {
  ReductionBudget budget;
  for (int index = 0; index < 20; ++index)
    budget.earn(1s);
  EXPECT_EQ(budget.grant(0, 1, {}), std::nullopt);
  EXPECT_NEAR(budget.grant(0, 1, {.hasCasesLeft = false})->count(), 5, 1e-6);
}

TEST(RepeatTracker, SteersAwayFromATriggerWithoutClosingIt) {
  RepeatTracker tracker;
  Judgement finding = wrong(kFolder, {}).judgement;
  for (int index = 0; index < 400; ++index) {
    std::string noise = "noise" + std::to_string(index % 3);
    bool fails = index % 4 == 0;
    tracker.add({fails ? "trigger" : "harmless", noise},
                fails ? finding : Judgement{});
  }
  auto avoided = [&](const Traits &traits) {
    return llvm::count_if(llvm::seq<uint64_t>(0, 80), [&](uint64_t index) {
      return tracker.shouldAvoid(traits, UINT64_MAX / 160 * (2 * index + 1));
    });
  };
  EXPECT_EQ(avoided({"trigger", "unseen"}), 70);
  EXPECT_EQ(avoided({"harmless", "noise0"}), 0);
}

TEST(RepeatTracker, RecognisesRepeatsUntilAnAuditDisagrees) {
  RepeatTracker tracker;
  Judgement finding = wrong(kFolder, {}).judgement;
  for (uint64_t index = 0; index < RepeatTracker::kConfirmations; ++index) {
    EXPECT_EQ(tracker.recognise({"trigger"}, "hint"), nullptr);
    tracker.learnHint("hint", finding);
    tracker.add({"trigger"}, finding);
  }
  auto recognised = [&](const Traits &traits, const char *hint) {
    return llvm::count_if(llvm::seq(16),
                          [&](int) { return tracker.recognise(traits, hint); });
  };
  EXPECT_EQ(recognised({"trigger"}, "hint"), 14);
  EXPECT_EQ(recognised({"other"}, "hint"), 0);
  EXPECT_EQ(recognised({"trigger"}, "other hint"), 0);
  tracker.learnHint("hint", wrong({.pass = "other"}, {}).judgement);
  EXPECT_EQ(recognised({"trigger"}, "hint"), 0);
}

} // namespace
} // namespace shapefuzz
