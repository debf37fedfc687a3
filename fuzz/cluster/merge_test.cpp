#include "fuzz/cluster/merge.h"

#include "core/files.h"
#include "fuzz/campaign/ledger.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>

/// Every write to a campaign takes effect by a rename, so a kill before each
/// shows every state that a folder can be left in.
static int renamesUntilKill = -1;

extern "C" int rename(const char *from, const char *to) noexcept {
  if (renamesUntilKill == 0)
    raise(SIGKILL);
  if (renamesUntilKill > 0)
    --renamesUntilKill;
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using Subfolder = CampaignFolder::Subfolder;
using llvm::cantFail;
using testing::ElementsAre;
using testing::Pair;
using testing::SizeIs;
using testing::UnorderedElementsAre;

/// A wrong result for a program with these ops, all of which the pass rewrote.
Report wrong(const std::string &pass, const std::vector<std::string> &ops) {
  std::string program = llvm::join(ops, "\n");
  return {{program},
          {.verdict = Verdict::WrongResult,
           .blame = Blame{.pass = pass},
           .before = program,
           .after = "test.made." + pass},
          {.target = "transforms",
           .compiler = "MLIR 22",
           .flags = {"--target=transforms"}}};
}

Report withVerdict(Report report, Verdict verdict) {
  report.judgement.verdict = verdict;
  report.judgement.message = "it went badly";
  return report;
}

/// Its signature tells its bug without a reduction.
Report invalid(const std::string &pass, const std::string &op) {
  return withVerdict(wrong(pass, {op}), Verdict::InvalidIr);
}

class MergeTest : public testing::Test, public CampaignObserver {
protected:
  void SetUp() override {
    llvm::SmallString<128> made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("shapefuzz test", made));
    root = made.c_str();
  }
  void TearDown() override { fs::remove_all(root); }

  /// Does to the folder what a campaign does that meets this case.
  std::string meet(const std::string &name, const Report &report,
                   const std::optional<Report> &reduced = {}) {
    CampaignOptions options{.folder = root / name, .reduce = keepsSamples};
    CampaignFolder folder = cantFail(CampaignFolder::open(options.folder));
    Ledger ledger(folder, options, *this);
    cantFail(ledger.load());
    Statistics &totals = folder.statistics;
    if (totals.campaign.empty())
      totals.campaign = std::to_string(++campaigns);
    totals.seconds += 1 + campaigns / 1024.0;
    totals.add(report.judgement, {.ops = 3, .patterns = {"P", name}});
    totals.reach({static_cast<uint16_t>(name.front())});
    std::string id = cantFail(ledger.record(report, Handling::Checked));
    if (reduced)
      cantFail(ledger.noteReduction(id, reduced, /*finished=*/true));
    cantFail(folder.saveStatistics());
    return id;
  }

  CampaignResult merge(const std::vector<std::string> &names,
                       const std::string &out) {
    std::vector<MergeInput> inputs;
    inputs.reserve(names.size());
    for (const std::string &name : names)
      inputs.push_back(cantFail(MergeInput::read(root / name)));
    return cantFail(mergeCampaigns(
        inputs, {.folder = root / out, .knownBugs = knownBugs}, *this));
  }

  std::vector<Finding> stored(const std::string &name,
                              Subfolder subfolder = Subfolder::Findings) {
    return cantFail(
        cantFail(CampaignFolder::view(root / name)).read(subfolder));
  }
  std::map<std::string, uint64_t>
  counts(const std::string &name, Subfolder subfolder = Subfolder::Findings) {
    std::map<std::string, uint64_t> byId;
    for (const Finding &finding : stored(name, subfolder))
      byId[finding.id] = finding.count;
    return byId;
  }
  std::map<std::string, std::string> files(const std::string &name) {
    std::map<std::string, std::string> contents;
    for (const fs::path &file : fs::recursive_directory_iterator(root / name))
      if (fs::is_regular_file(file))
        contents[file.lexically_relative(root / name)] =
            cantFail(readFile(file.native()));
    return contents;
  }
  void add(const fs::path &file, llvm::StringRef text) {
    fs::create_directories((root / file).parent_path());
    cantFail(writeFile((root / file).native(), text));
  }

  fs::path root;
  unsigned campaigns = 0;
  bool keepsSamples = false;
  std::optional<KnownBugs> knownBugs;
};

TEST_F(MergeTest, JoinsOneBugAndSumsTheTotals) {
  std::string shared = meet("a", invalid("p", "test.a"));
  meet("b", invalid("p", "test.b"));
  meet("b", invalid("p", "test.c"));
  std::string single = meet("b", invalid("q", "test.d"));
  Report unsupported = withVerdict(wrong("r", {}), Verdict::Unsupported);
  std::string reason = meet("a", unsupported);
  meet("b", unsupported);

  CampaignResult result = merge({"a", "b"}, "out");
  EXPECT_THAT(counts("out"),
              UnorderedElementsAre(Pair(shared, 3), Pair(single, 1)));
  EXPECT_THAT(counts("out", Subfolder::Inconclusive),
              ElementsAre(Pair(reason, 2)));
  EXPECT_EQ(result.newFindings, 2U);
  const Statistics &totals = result.totals;
  EXPECT_EQ(totals.cases, 6U);
  EXPECT_EQ(totals.findings, 2U);
  EXPECT_EQ(totals.count(Verdict::InvalidIr), 4U);
  EXPECT_THAT(totals.patterns,
              ElementsAre(Pair("P", 6), Pair("a", 2), Pair("b", 4)));
  EXPECT_EQ(totals.features.count(), 2U);
  EXPECT_EQ(totals.featureHistory.back().features, 2U);

  auto before = files("out");
  EXPECT_EQ(merge({"b", "a", "b"}, "out").newFindings, 0U);
  EXPECT_EQ(files("out"), before);
}

TEST_F(MergeTest, KeepsTwoBugsThatHaveOneId) {
  std::string id =
      meet("a", wrong("p", {"test.a", "test.x"}), wrong("p", {"test.a"}));
  ASSERT_EQ(meet("b", wrong("p", {"test.b", "test.x"}), wrong("p", {"test.b"})),
            id);
  EXPECT_EQ(merge({"a", "b"}, "out").totals.findings, 2U);
  EXPECT_THAT(counts("out"),
              UnorderedElementsAre(Pair(id, 1), Pair(testing::Ne(id), 1)));
  auto before = files("out");
  merge({"b"}, "out");
  EXPECT_EQ(files("out"), before);
}

TEST_F(MergeTest, GroupsTheFacesOfABugUnderTheirOwnIds) {
  auto face = [](const char *pass, const std::vector<std::string> &ops) {
    Report report = wrong(pass, ops);
    report.judgement.after = "test.made";
    return report;
  };
  meet("a", withVerdict(wrong("r", {}), Verdict::Unsupported));
  std::string late =
      meet("a", face("p", {"test.a", "test.x"}), face("p", {"test.a"}));
  std::string early =
      meet("b", face("q", {"test.a", "test.y"}), face("q", {"test.a"}));
  EXPECT_EQ(merge({"a"}, "out").newFindings, 1U);
  CampaignResult result = merge({"b"}, "out");
  EXPECT_EQ(result.newFindings, 0U);
  EXPECT_EQ(result.totals.findings, 1U);
  EXPECT_EQ(stored("out").back().id, late);
  EXPECT_EQ(stored("out").back().duplicateOf, early);
}

TEST_F(MergeTest, AnUnreducedCaseIsADuplicateUntilItShowsAnotherBug) {
  std::string id =
      meet("a", wrong("p", {"test.a", "test.x"}), wrong("p", {"test.a"}));
  meet("b", wrong("p", {"test.b", "test.x"}));
  CampaignResult first = merge({"b", "a"}, "out");
  EXPECT_EQ(first.totals.findings, 1U);
  EXPECT_EQ(first.totals.duplicates, 1U);

  meet("b", wrong("p", {"test.b", "test.y"}), wrong("p", {"test.b"}));
  CampaignResult second = merge({"b", "a"}, "out");
  EXPECT_EQ(second.newFindings, 1U);
  EXPECT_EQ(second.totals.reduced, 2U);
  EXPECT_THAT(counts("out"),
              UnorderedElementsAre(Pair(id, 1), Pair(testing::Ne(id), 2)));
}

TEST_F(MergeTest, KeepsACaseForEachCompiler) {
  Report newer = invalid("p", "test.b");
  newer.setup.compiler = "MLIR 23";
  meet("a", invalid("p", "test.a"));
  meet("b", newer);
  EXPECT_EQ(merge({"a", "b"}, "out").totals.findings, 1U);
  EXPECT_THAT(stored("out"), SizeIs(2));
}

TEST_F(MergeTest, MarksKnownBugsAndCarriesTheMarks) {
  meet("a", wrong("p", {"test.a", "test.x"}), wrong("p", {"test.a"}));
  knownBugs = KnownBugs{
      {{"bug", "link"}, {"MLIR 22"}, {fingerprintOf(wrong("p", {"test.a"}))}}};
  EXPECT_EQ(merge({"a"}, "marked").newFindings, 0U);
  knownBugs.reset();
  EXPECT_EQ(merge({"a", "marked"}, "out").totals.known, 1U);
}

TEST_F(MergeTest, BringsTheCorpusSamplesAndWhatUsersAdded) {
  keepsSamples = true;
  std::string id = meet("a", invalid("p", "test.a"));
  meet("b", invalid("p", "test.b"));
  meet("b", wrong("q", {"test.a", "test.x"}), wrong("q", {"test.a"}));
  meet("b", wrong("q", {"test.b", "test.x"}));
  fs::path finding = fs::path("findings") / id;
  for (std::string name : {"a", "b"}) {
    add(name / finding / "my notes.txt", "from " + name);
    add(name + "/corpus/shared", "1");
    add(fs::path(name) / "corpus" / name, "2");
  }
  add("b/corpus/c.temp-stream-123456", "");
  auto report = nlohmann::json::parse(files("b")[finding / kReportFile]);
  report["ticket"] = 7;
  add("b" / finding / kReportFile, report.dump());

  merge({"a", "b"}, "out");
  auto merged = files("out");
  EXPECT_THAT(files("out/corpus"),
              ElementsAre(Pair("a", "2"), Pair("b", "2"), Pair("shared", "1")));
  EXPECT_THAT(merged, testing::IsSupersetOf({Pair(testing::_, "from a"),
                                             Pair(testing::_, "from b")}));
  EXPECT_EQ(nlohmann::json::parse(merged[finding / kReportFile])["ticket"], 7);
  EXPECT_THAT(stored("out", Subfolder::Samples), SizeIs(1));
  merge({"a", "b"}, "out");
  EXPECT_EQ(files("out"), merged);
}

TEST_F(MergeTest, CountsEachCaseOnceInAnyOrderOfRunsAndMerges) {
  const std::vector<std::string> names = {"a", "b", "c"};
  for (unsigned seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    uint64_t cases = 0;
    auto run = [&](const std::string &name) {
      std::string op = "test.op" + std::to_string(random() % 3);
      std::string noise = "test.noise" + std::to_string(++cases);
      if (random() % 3 == 0)
        meet(name, invalid("p", noise));
      else
        meet(name, wrong("q", {op, noise}),
             random() % 2 ? std::optional(wrong("q", {op})) : std::nullopt);
    };
    llvm::for_each(names, run);
    for (int step = 0; step < 16; ++step) {
      unsigned target = random() % 3;
      if (random() % 2)
        run(names[target]);
      else
        merge({names[(target + 1 + random() % 2) % 3]}, names[target]);
    }
    Statistics totals = merge(names, "out").totals;
    EXPECT_EQ(totals.cases, cases);
    EXPECT_EQ(totals.patterns["P"], cases);
    auto merged = counts("out");
    EXPECT_EQ(llvm::sum_of(llvm::make_second_range(merged)), cases);
    for (const std::string &name : names) {
      for (const Finding &finding : stored(name))
        EXPECT_TRUE(merged.contains(finding.id));
      merge({name}, "out");
      EXPECT_EQ(counts("out"), merged);
    }
    fs::remove_all(root);
  }
}

TEST_F(MergeTest, AKillAtAnyWriteLosesNothing) {
  std::string id = meet("old", wrong("p", {"test.a", "test.x"}));
  merge({"old"}, "start");
  meet("start", invalid("q", "test.a"));
  meet("old", wrong("p", {"test.a", "test.y"}), wrong("p", {"test.a"}));
  meet("b", wrong("p", {"test.b", "test.x"}));
  meet("b", invalid("q", "test.b"));
  add("b/corpus/entry", "1");
  add("b/findings/" + id + "/notes", "mine");
  auto mergeFromStart = [&](int renames) {
    fs::remove_all(root / "out");
    fs::copy(root / "start", root / "out", fs::copy_options::recursive);
    pid_t child = fork();
    if (child == 0) {
      renamesUntilKill = renames;
      merge({"old", "b"}, "out");
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
  };
  ASSERT_EQ(mergeFromStart(-1), 0);
  auto whole = files("out");

  int renames = 0;
  for (; int status = mergeFromStart(renames); ++renames) {
    SCOPED_TRACE(renames);
    ASSERT_EQ(WTERMSIG(status), SIGKILL);
    cantFail(MergeInput::read(root / "out"));
    for (const auto &[held, count] : counts("start"))
      EXPECT_GE(counts("out")[held], count);
    merge({"old", "b"}, "out");
    ASSERT_EQ(files("out"), whole);
  }
  EXPECT_GT(renames, 20);
}

} // namespace
} // namespace shapefuzz
