// The short cuts of a campaign's first look at a case.

#include "check/case_runner.h"
#include "generator/generator.h"
#include "process/messages.h"
#include "process/served_tool.h"
#include "replay/corpus.h"
#include "targets/opt/first_look.h"
#include "targets/opt_flag.h"
#include "tests/program_test.h"

namespace shapefuzz {
namespace {

using llvm::StringRef;

class Screening : public ProgramTest {
protected:
  static Outcome screen(const TargetOptions &options, Case tested,
                        bool stopsBeforeLlvm = false) {
    CaseRunner runner =
        llvm::cantFail(CaseRunner::create(options, std::chrono::minutes(2)));
    tested = runner.withRuns(std::move(tested), makeInputs);
    auto look = [&](const Workbench &bench, StringRef) {
      return encode(checkCase(bench, tested,
                              {.assignBlame = false,
                               .givesFeedback = true,
                               .stopsBeforeLlvm = stopsBeforeLlvm}));
    };
    return decode<Outcome>(
        llvm::cantFail(runner.startWorker(runner.limit(), look)->ask()));
  }

  /// With an mlir-opt that notes each run with passes, and edits what it prints
  /// then.
  static Verdict screenEdited(StringRef edit) {
    write("runs", "");
    write("tool", ("#!/bin/bash\nopt='" SHAPEFUZZ_LLVM_BIN_DIR "/mlir-opt'\n"
                   "[[ $* =~ cse|sccp|canonicalize ]] || exec $opt \"$@\"\n"
                   "echo >> runs\n$opt \"$@\" | sed '" +
                   edit + "'\n")
                      .str());
    std::filesystem::permissions("tool", std::filesystem::perms::owner_all);
    Case tested{.program = R"(
      func.func @main(%a: i32, %b: i32) -> i32 {
        %m = arith.maxsi %a, %b : i32
        %n = arith.maxsi %a, %b : i32
        %s = arith.addi %m, %n : i32
        return %s : i32
      })",
                .schedule = llvm::cantFail(
                    Schedule::parse("--cse --sccp --canonicalize"))};
    return screen({.kind = &kOptTarget, .tool = "./tool"}, tested)
        .judgement.verdict;
  }
};

TEST_F(Screening, OneRunOfAToolGivesEachSnapshot) {
  EXPECT_EQ(screenEdited(""), Verdict::Pass);
  EXPECT_EQ(read("runs"), "\n");
  // Only the first snapshot is wrong.
  EXPECT_EQ(screenEdited("0,/maxsi/s//minsi/"), Verdict::WrongResult);
  EXPECT_EQ(read("runs"), "\n");
}

TEST_F(Screening, CasesWithPassesOfTheirOwnShareARun) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  OptTool tool(SHAPEFUZZ_LLVM_BIN_DIR "/mlir-opt", {});
  ServedTool served(tool.path);
  auto jobOf = [&](StringRef passes) {
    CompileJob job{Ir(llvm::cantFail(parseProgram(R"(
      func.func @main(%m: memref<4xi32>, %a: i32) {
        affine.for %i = 0 to 4 {
          %x = arith.maxsi %a, %a : i32
          affine.store %x, %m[%i] : memref<4xi32>
        }
        return
      })",
                                                  *context))),
                   llvm::cantFail(Schedule::parse(passes)),
                   std::chrono::minutes(2)};
    job.watch = Watch::Feedback;
    return job;
  };
  // One pass is tied to functions, and one finds no script and fails.
  std::vector jobs = {jobOf("--affine-loop-tile=tile-size=2"),
                      jobOf("--canonicalize --transform-interpreter --cse"),
                      jobOf("--lower-affine --canonicalize")};
  FirstLook look(tool);
  EXPECT_THAT(look.outputsOf(jobs[0]), testing::IsEmpty());
  look.runAhead(jobs);
  for (auto [job, count] : llvm::zip(jobs, std::array{1U, 1U, 2U})) {
    std::vector<std::string> outputs = look.outputsOf(job);
    ASSERT_EQ(outputs.size(), count) << job.schedule.str();
    std::string text = job.input.text();
    for (auto [step, output] : llvm::zip(job.schedule.steps, outputs)) {
      text = llvm::cantFail(tool.reprint(text, optFlagFor(step)));
      EXPECT_EQ(output, text) << step.str();
    }
  }
}

TEST_F(Screening, AModuleIsJudgedBeforeLlvm) {
  Case tested =
      llvm::cantFail(
          readRegressionCase(SHAPEFUZZ_SOURCE_DIR
                             "/corpus/iree/unsigned_matmul_is_signed.mlir"))
          .tested;
  TargetOptions options{.kind = &kIreeTarget};
  options.device = DeviceChoice::Emulator;
  options.iree = SHAPEFUZZ_IREE_DIR "/3.14.0/bin";
  Outcome wrong = screen(options, tested, /*stopsBeforeLlvm=*/true);
  EXPECT_EQ(wrong.judgement.verdict, Verdict::WrongResult);
  EXPECT_FALSE(wrong.measurements.runnable);

  tested.program =
      llvm::join(llvm::split(tested.program, "cast_unsigned"), "cast_signed");
  Outcome right = screen(options, tested, /*stopsBeforeLlvm=*/true);
  EXPECT_EQ(right.judgement.verdict, Verdict::Pass);
  EXPECT_FALSE(right.measurements.runnable);
  EXPECT_TRUE(screen(options, tested).measurements.onDevice);
}

} // namespace
} // namespace shapefuzz
