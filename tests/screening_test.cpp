// The short cuts of a campaign's first look at a case.

#include "check/case_runner.h"
#include "generator/generator.h"
#include "process/messages.h"
#include "replay/corpus.h"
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
