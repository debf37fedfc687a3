// What counts as new: against a baseline, and against the shipped bugs.

#include "generator/generator.h"
#include "replay/corpus.h"
#include "replay/known_corpus.h"
#include "targets/targets.h"
#include "tests/campaign_test.h"
#include "llvm/Support/Regex.h"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using llvm::StringRef;
using testing::HasSubstr;
using Words = std::vector<StringRef>;

constexpr const char *kStock = SHAPEFUZZ_LLVM_BIN_DIR "/mlir-opt";
constexpr const char *kCasts =
    SHAPEFUZZ_SOURCE_DIR "/corpus/mlir/index_cast_pair.mlir";
constexpr StringRef kMaximum = R"(
  func.func @main(%a: i32, %b: i32) -> i32 {
    %m = arith.maxsi %a, %b : i32
    return %m : i32
  })";

class Novelty : public CampaignTest {
protected:
  /// An mlir-opt whose canonicalize ends with the sed command `edit`.
  static void plant(const char *name, const std::string &edit) {
    write(name, llvm::formatv("#!/bin/bash\n[[ $* = *canonicalize* ]] || exec "
                              "{0} \"$@\"\nset -o pipefail\n{0} \"$@\" | sed "
                              "'{1}'\n",
                              kStock, edit)
                    .str());
    fs::permissions(name, fs::perms::owner_all);
  }
  static Json canonicalize(int status, Words words, StringRef tool) {
    llvm::append_values(words, "--target=opt", "--passes=--canonicalize",
                        "--tool", tool);
    return json(status, words);
  }
  /// A campaign on the casts alone.
  static Json fuzzCasts(int status, Words more, StringRef tool = kStock) {
    more.insert(more.begin(), {"fuzz", "--runs=1", "--seed=1", "--out=out",
                               "--seeds", kCasts});
    return canonicalize(status, more, tool);
  }
};

TEST_F(Novelty, OnlyWhatTheBaselineFailsOnTooIsOld) {
  plant("patched", "s/maxsi/maxui/");
  plant("other", "s/maxsi/minsi/");
  plant("mute", "s/return/unknown.op/");
  write("max.mlir", kMaximum);
  auto against = [](int status, StringRef baseline) {
    return canonicalize(status,
                        {"check", "max.mlir", "--input=i32=-1",
                         "--input=i32=-2", "--baseline", baseline},
                        "./other")["baseline"];
  };
  EXPECT_EQ(against(1, kStock), "passes");
  EXPECT_EQ(against(0, "./other"), "fails");
  EXPECT_EQ(against(1, "./mute"), "unknown");
  // Another miscompile of the same pass on the same program is no excuse.
  plant("sum", "s/maxsi/addi/");
  EXPECT_EQ(against(1, "./sum"), "unknown");
  EXPECT_EQ(canonicalize(0, {"check", kCasts, "--baseline", kStock},
                         "./patched")["baseline"],
            "fails");
}

TEST_F(Novelty, ABaselineThatIsOnlyUnsteadyExcusesNoCrash) {
  auto wrap = [](const char *name, const std::string &action) {
    write(name, llvm::formatv("#!/bin/bash\n[[ $* = *canonicalize* && $* != "
                              "*dump-pass* ]] && {1}\nexec {0} \"$@\"\n",
                              kStock, action)
                    .str());
    fs::permissions(name, fs::perms::owner_all);
  };
  wrap("dying", "kill -SEGV $$");
  // It works once, and then declines.
  wrap("unsteady", "! mkdir used 2>/dev/null && exit 1");
  write("max.mlir", kMaximum);
  EXPECT_EQ(canonicalize(1, {"check", "max.mlir", "--baseline", "./unsteady"},
                         "./dying")["baseline"],
            "passes");
}

TEST_F(Novelty, AnOldBugInAnEarlierFunctionHidesNoRegression) {
  plant("patched", "s/maxsi/maxui/");
  write("both.mlir", read(kCasts) + "\n// -----\n" + kMaximum.str());
  Json report = canonicalize(1, {"check", "both.mlir", "--baseline", kStock},
                             "./patched");
  EXPECT_EQ(report["baseline"], "passes");
  EXPECT_FALSE(report.contains("known"));
}

TEST_F(Novelty, EqualOutputIsAConclusion) {
  write("call.mlir", R"(
    func.func @main(%a: i32) -> i32 {
      %ones = llvm.intr.ctpop(%a) : (i32) -> i32
      %r = llvm.bitcast %ones : i32 to i32
      return %r : i32
    })");
  plant("patched", "s/ctpop/bswap/");
  canonicalize(3, {"check", "call.mlir"}, kStock);
  canonicalize(0, {"check", "call.mlir", "--baseline", kStock}, kStock);
  canonicalize(3, {"check", "call.mlir", "--baseline", kStock}, "./patched");

  Json totals = canonicalize(
      0, {"fuzz", "--runs=3", "--seed=1", "--baseline", kStock}, kStock);
  EXPECT_EQ(totals["cases"], 3);
  EXPECT_EQ(totals["same_as_baseline"], 3);
  EXPECT_EQ(totals["verdicts"]["pass"], 0);
}

TEST_F(Novelty, ACampaignEndsWithTheRegressionAloneAndReduced) {
  plant("patched", "s/maxsi/maxui/");
  Json totals = canonicalize(
      1, {"fuzz", "--runs=8", "--seed=1", "--out=out", "--baseline", kStock},
      "./patched");
  EXPECT_EQ(totals["new_findings"], 1);
  Json finding = findingsIn("out").front();
  EXPECT_EQ(finding["baseline"], "passes");
  EXPECT_EQ(finding["reduction_pending"], false);
  EXPECT_THAT(run({"report", "out"}).output,
              HasSubstr("canonicalize gives a wrong result on "));
  EXPECT_THAT(read("out/findings/" + finding["id"].get<std::string>() +
                   "/reduced.mlir"),
              HasSubstr("arith.maxsi"));
}

TEST_F(Novelty, RefusesABaselineThatCannotBeOne) {
  expectRefusal({"fuzz", "--baseline", kStock}, "--baseline needs --target");
  expectRefusal(
      {"check", kCasts, "--target=opt", "--tool", kStock, "--baseline=absent"},
      "there is no program 'absent'");
}

TEST_F(Novelty, AShippedBugFailsNoCampaignAndChangesNoOtherStatus) {
  EXPECT_EQ(fuzzCasts(0, {})["known"], 1);
  Json known = findingsIn("out").front()["known"];
  EXPECT_EQ(known["link"], "https://github.com/llvm/llvm-project/issues/90238");
  EXPECT_EQ(known["reproducer"], "corpus/mlir/index_cast_pair.mlir");
  EXPECT_EQ(run({"replay", "out"}).status, 1);
  EXPECT_EQ(canonicalize(1, {"check", kCasts}, kStock)["known"], known);

  EXPECT_FALSE(canonicalize(1, {"check", kCasts, "--no-known-bugs"}, kStock)
                   .contains("known"));
  EXPECT_EQ(fuzzCasts(0, {"--no-known-bugs"})["known"], 0);
  fs::remove_all("out");
  fuzzCasts(1, {"--no-known-bugs"});
}

TEST_F(Novelty, AShippedBugHoldsOnlyWhileItsReproducerFails) {
  // This compiler has a fix that covers the reproducer and no other program.
  write("half-fixed",
        std::string("#!/bin/bash\ntext=$(cat)\n"
                    "[[ $text = *index_cast* && $text != *i16* ]] && set --\n"
                    "echo \"$text\" | ") +
            kStock + " \"$@\"\n");
  fs::permissions("half-fixed", fs::perms::owner_all);
  write("wider.mlir", llvm::join(llvm::split(read(kCasts), "i8"), "i16"));
  EXPECT_TRUE(
      canonicalize(1, {"check", "wider.mlir"}, kStock).contains("known"));
  EXPECT_FALSE(canonicalize(1, {"check", "wider.mlir"}, "./half-fixed")
                   .contains("known"));
}

TEST_F(Novelty, ACauseThatShowsOnManyOpsIsKnownOnceReduced) {
  const char *program = R"(func.func @main(%x: i32) -> i32 {
    %low = arith.constant 255 : i32
    %two = arith.constant 2 : i32
    %byte = arith.andi %x, %low : i32
    %half = arith.divsi %byte, %two : i32
    return %half : i32
  })";
  CaseRunner runner = llvm::cantFail(
      CaseRunner::create({.kind = &kTransformsTarget}, kDefaultPassLimit));
  Case tested =
      runner.withRuns({.program = program,
                       .schedule = {.steps = {{"arith-int-range-narrowing",
                                               "int-bitwidths-supported=8"}}}},
                      makeInputs);
  Report report = runner.reportOf(tested, runner.check(tested).judgement);
  KnownCorpus corpus(SHAPEFUZZ_SOURCE_DIR, runner, makeInputs);
  EXPECT_FALSE(corpus.find(report, /*isReduced=*/false));
  EXPECT_EQ(
      corpus.find(report, /*isReduced=*/true).value_or(BugLink()).reproducer,
      "corpus/mlir/narrowing_signed_op.mlir");
}

TEST_F(Novelty, NoShippedCaseNeedsWhatItLacks) {
  unsigned tried = 0;
  for (const fs::path &file :
       fs::directory_iterator(SHAPEFUZZ_SOURCE_DIR "/corpus/mlir")) {
    RegressionCase regression = llvm::cantFail(readRegressionCase(file));
    for (const std::string &need : llvm::concat<std::string>(
             regression.cause.needs, regression.cause.suffices)) {
      ++tried;
      StringRef program =
          StringRef(regression.tested.program).split("\n\n").second;
      EXPECT_TRUE(llvm::Regex(need, llvm::Regex::Newline).match(program))
          << file;
    }
  }
  EXPECT_GT(tried, 0U);
}

TEST_F(Novelty, AReportUsesAStockTransformWhereOneShowsTheBug) {
  const char *program =
      SHAPEFUZZ_SOURCE_DIR "/corpus/mlir/decompose_unpack_mixed_sizes.mlir";
  json(1, {"check", program, "--target=transforms",
           "--passes=--sf-decompose-unit-pack", "--out=finding"});
  ASSERT_EQ(run({"reduce", "finding"}).status, 0);
  std::string text = read("finding/report.md");
  EXPECT_THAT(text, HasSubstr("apply_patterns.linalg.decompose_pack_unpack"));
  EXPECT_THAT(text, testing::Not(HasSubstr("sf-")));
}

TEST_F(Novelty, IreeHasABaselineAndShippedBugs) {
  const char *program = SHAPEFUZZ_SOURCE_DIR "/corpus/iree/one_row_matvec.mlir";
  const char *newest = SHAPEFUZZ_BIN_DIR "/../iree/3.14.0/bin";
  auto against = [&](int status, StringRef baseline) {
    return json(status, {"check", program, "--target=iree", "--chip=gfx1100",
                         "--iree", newest, "--baseline", baseline});
  };
  Json old = against(0, newest);
  EXPECT_EQ(old["baseline"], "fails");
  EXPECT_EQ(old["known"]["reproducer"], "corpus/iree/one_row_matvec.mlir");
  Json regressed = against(1, SHAPEFUZZ_BIN_DIR "/../iree/3.1.0/bin");
  EXPECT_EQ(regressed["baseline"], "passes");
  EXPECT_FALSE(regressed.contains("known"));
  EXPECT_EQ(json(0, {"fuzz", "--target=iree", "--runs=2", "--seed=1", "--iree",
                     newest, "--baseline", newest})["same_as_baseline"],
            2);
}

} // namespace
} // namespace shapefuzz
