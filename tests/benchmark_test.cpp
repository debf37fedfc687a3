// The benchmark runs, and prints each of its figures. Their values are not
// judged here.

#include "tests/program_test.h"

namespace shapefuzz {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class BenchmarkTest : public ProgramTest {
protected:
  static ToolRun benchmark(std::vector<llvm::StringRef> arguments) {
    arguments.insert(arguments.begin(),
                     SHAPEFUZZ_BIN_DIR "/shapefuzz-benchmark");
    return execute(arguments);
  }
};

TEST_F(BenchmarkTest, HoldsEachTargetAgainstItsBaselineAndItsLimit) {
  const char *iree = SHAPEFUZZ_IREE_DIR "/3.14.0/bin";
  // The baseline needs a case on tensors alone.
  for (auto [target, work, runs] :
       {std::tuple("transforms", "interpreter", "16"),
        {"gpu", "device", "4"},
        {"opt", "interpreter", "16"},
        {"iree", "interpreter", "4"}}) {
    ToolRun run = benchmark({target, "--runs", runs, "--iree", iree});
    ASSERT_EQ(run.status, 0) << run.errors;
    EXPECT_THAT(run.output,
                ContainsRegex(std::string("cases +") + runs + ": "));
    for (std::string row :
         {"median ops", "checked", "baseline", "limit", "against the baseline",
          "the compiler's share", "largest process so far",
          "passes, as we run them", "generator", work})
      EXPECT_THAT(run.output, ContainsRegex("  " + row + " +[0-9]"));
  }
}

TEST_F(BenchmarkTest, MeasuresWorkersAndOracles) {
  ToolRun run = benchmark({"emulator", "workers", "interpreter", "--runs=2"});
  ASSERT_EQ(run.status, 0) << run.errors;
  for (std::string row : {"two against one", "f32 matmul", "checks on",
                          "ten times the elements", "ten times the ops"})
    EXPECT_THAT(run.output, ContainsRegex(row + " +[0-9]"));
}

TEST_F(BenchmarkTest, RefusesWhatItCannotMeasure) {
  for (const auto &[arguments, cause] :
       std::vector<std::pair<std::vector<llvm::StringRef>, const char *>>{
           {{"prover"}, "unknown part 'prover'"},
           {{"--runs=0"}, "--runs must be at least 1"},
           {{"gpu", "--runs=1", "--llvm-bin=nowhere"}, "nowhere/mlir-opt"}}) {
    ToolRun run = benchmark(arguments);
    EXPECT_EQ(run.status, 2) << cause;
    EXPECT_THAT(run.errors, HasSubstr(cause));
  }
}

} // namespace
} // namespace shapefuzz
