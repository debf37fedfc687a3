#include "targets/iree/configurations.h"
#include "targets/iree/pass_log.h"

#include <filesystem>
#include <gmock/gmock.h>

namespace shapefuzz::iree {
namespace {

using llvm::cantFail;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string banner(const char *text) {
  return std::string("// -----// IR Dump ") + text +
         " //----- //\nmodule {\n}\n\n";
}

TEST(PassLog, ReadsTheBannersOfOldAndNewReleases) {
  std::string log =
      banner("After CSE Failed (cse) ('util.func' operation: @f)") +
      banner("Before a::Fuse: fuse{wide=true   limit=2 "
             "target-registry=unknown} ('builtin.module' operation)");
  std::vector<LogEntry> entries = splitLog(log);
  ASSERT_EQ(entries.size(), 2u);
  EXPECT_EQ(entries[0].kind, LogEntry::Kind::Failed);
  EXPECT_EQ(stepOf(entries[0]).str(), "util.func(cse)");
  EXPECT_EQ(entries[0].ir, "module {\n}");
  EXPECT_EQ(entries[1].kind, LogEntry::Kind::Before);
  EXPECT_EQ(stepOf(entries[1]).str(), "fuse{wide=true limit=2}");
}

TEST(PassLog, FindsTheInnermostPassThatDidNotEnd) {
  std::string log = banner("Before A (iree-hal-materialize-interfaces) "
                           "('builtin.module' operation)") +
                    banner("After A (iree-hal-materialize-interfaces) "
                           "('builtin.module' operation)");
  EXPECT_FALSE(findUnfinishedPass(splitLog(log)));
  std::string inner = banner("Before CSE (cse) ('func.func' operation: @k)");
  log +=
      banner("Before T (translate) ('hal.executable.variant' operation: @v)") +
      inner + banner("After CSE (cse) ('func.func' operation: @k)");
  RunningPass outer = findUnfinishedPass(splitLog(log)).value_or(RunningPass{});
  EXPECT_EQ(outer.step.str(),
            "hal.executable(hal.executable.variant(translate))");

  log += inner + banner("After CSE Failed (cse) ('func.func' operation: @k)") +
         inner;
  RunningPass failed =
      findUnfinishedPass(splitLog(log)).value_or(RunningPass{});
  EXPECT_EQ(
      failed.step.str(),
      "hal.executable(hal.executable.variant(builtin.module(func.func(cse))))");
  EXPECT_EQ(failed.stage, Stage::Codegen);
  EXPECT_EQ(failed.earlierRuns, 1u);
  EXPECT_EQ(findUnfinishedPass(splitLog(log), /*died=*/true)
                .value_or(RunningPass{})
                .earlierRuns,
            2u);
}

TEST(Installation, IsTheSameFromAnEnvironmentAndFromItsWheel) {
  Installation wrapped =
      cantFail(findInstallation(SHAPEFUZZ_IREE_DIR "/3.6.0/bin/"));
  EXPECT_THAT(wrapped.runTool, HasSubstr("_runtime_libs"));
  Installation wheel = cantFail(findInstallation(
      std::filesystem::path(wrapped.library).parent_path().native()));
  EXPECT_EQ(wheel.compileTool, wrapped.compileTool);
  EXPECT_EQ(wheel.runTool, wrapped.runTool);
}

TEST(Release, TellsItsSyntaxWhenAsked) {
  auto context = createContext();
  for (unsigned minor : {6, 14}) {
    Release release = cantFail(Release::open(
        SHAPEFUZZ_IREE_DIR "/3." + std::to_string(minor) + ".0/bin", *context));
    EXPECT_EQ(release.syntax, (IreeVersion{3, minor}));
    EXPECT_EQ(askForSyntax(release.library, *context), release.syntax);
  }
}

TEST(Configurations, KeepToPinsAndToTheFlagsOfTheRelease) {
  auto context = createContext();
  Release release =
      cantFail(Release::open(SHAPEFUZZ_IREE_DIR "/3.6.0/bin", *context));
  for (const PipelineSpace &pipeline :
       caseSpaceOf(release, kHost, {.ireeFlags = {"--iree-opt-level=O1"}})
           .pipelines) {
    std::vector<std::string> plainest;
    std::vector<std::string> all;
    for (const FlagSpace &flag :
         pipeline.configurations.value_or(ConfigurationSpace{}).flags) {
      if (!flag.choices.front().empty())
        plainest.push_back(flag.choices.front());
      llvm::append_range(all, flag.choices);
    }
    EXPECT_THAT(plainest, ElementsAre("--iree-opt-level=O1"));
    EXPECT_THAT(all, Contains(HasSubstr("opt-level")).Times(1));
    EXPECT_THAT(all, Contains(HasSubstr("aggressive-fusion")));
    EXPECT_THAT(all, Not(Contains(HasSubstr("data-tiling"))));
  }
}

TEST(CompilerLibrary, EndsACompileThatRunsOutOfTime) {
  auto context = createContext();
  Release release =
      cantFail(Release::open(SHAPEFUZZ_IREE_DIR "/3.14.0/bin", *context));
  // Constant evaluation runs this loop inside the compiler.
  const char *text = R"mlir(
    util.global private @end : tensor<1xi64>
    util.initializer {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %many = arith.constant 1000000000000 : index
      %start = arith.constant dense<3> : tensor<1xi64>
      %end = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
          outs(%start : tensor<1xi64>) {
      ^bb0(%first: i64):
        %last = scf.for %step = %zero to %many step %one iter_args(%value = %first) -> i64 {
          %square = arith.muli %value, %value : i64
          %next = arith.addi %square, %first : i64
          scf.yield %next : i64
        }
        linalg.yield %last : i64
      } -> tensor<1xi64>
      util.global.store %end, @end : tensor<1xi64>
      util.return
    }
    util.func public @main() -> tensor<1xi64> {
      %end = util.global.load @end : tensor<1xi64>
      util.return %end : tensor<1xi64>
    })mlir";
  InvocationResult result = release.library.invoke(
      {text, release.flagsFor({kHost}), Stop::Module, std::chrono::seconds(1)});
  EXPECT_EQ(result.failure.value_or(VerdictError(Verdict::Pass, "")).verdict,
            Verdict::Hang);
}

} // namespace
} // namespace shapefuzz::iree
