// `shapefuzz reduce` as a user runs it.

#include "reports/quoting.h"
#include "tests/program_test.h"

namespace shapefuzz {
namespace {

using llvm::StringRef;
using testing::HasSubstr;
using testing::Not;

/// Folding a loop of one trip swaps its results.
constexpr const char *kSwappedResults = R"(
func.func @main(%a: tensor<4x6xi32>, %b: tensor<4x6xi32>) -> (tensor<24xi32>, tensor<4x6xi32>) {
  %sum = arith.addi %a, %b : tensor<4x6xi32>
  %r:2 = scf.forall (%i) in (1) shared_outs(%x = %a, %y = %b) -> (tensor<4x6xi32>, tensor<4x6xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %y[0, 0] [4, 6] [1, 1] : tensor<4x6xi32> into tensor<4x6xi32>
      tensor.parallel_insert_slice %b into %x[0, 0] [4, 6] [1, 1] : tensor<4x6xi32> into tensor<4x6xi32>
    }
  }
  %flat = tensor.collapse_shape %r#0 [[0, 1]] : tensor<4x6xi32> into tensor<24xi32>
  return %flat, %r#1 : tensor<24xi32>, tensor<4x6xi32>
})";

constexpr const char *kPasses = "--passes=--cse --canonicalize --sccp";

class ReduceTest : public ProgramTest {
protected:
  static void writeScript(StringRef path, StringRef body) {
    write(path, ("#!/bin/sh\n" + body + "\n").str());
    std::filesystem::permissions(path.str(), std::filesystem::perms::owner_all);
  }
  static nlohmann::json reproduce(const nlohmann::json &result) {
    std::vector<std::string> words =
        splitShellCommand(result["reproduce"].get<std::string>());
    return json(1, {words.begin() + 1, words.end()});
  }
};

TEST_F(ReduceTest, AFileStillFailsUnderTheUsersPasses) {
  write("big one.mlir", kSwappedResults);
  nlohmann::json result =
      json(0, {"reduce", "big one.mlir", "--target=transforms", kPasses, "-o",
               "small one.mlir", "-j2"});
  EXPECT_EQ(read("big one.mlir"), kSwappedResults);
  EXPECT_EQ(result["program"], read("small one.mlir"));
  EXPECT_EQ(result["ops_before"], 7);
  EXPECT_EQ(result["ops"], 5);
  EXPECT_EQ(result["passes"], "builtin.module(canonicalize)");
  EXPECT_EQ(result["blame"]["pattern"],
            "ForallOpSingleOrZeroIterationDimsFolder");
  EXPECT_EQ(reproduce(result)["blame"], result["blame"]);
  EXPECT_EQ(json(1, {"check", "small one.mlir", "--target=transforms",
                     kPasses})["blame"],
            result["blame"]);
}

TEST_F(ReduceTest, TheGuiltyPassGetsACaseOfItsOwn) {
  write(
      "a.mlir",
      R"(func.func @main(%c: i1, %s: tensor<3x5xf32>, %t: tensor<3x5xf32>) -> tensor<3x5xf32> {
    %0 = arith.select %c, %s, %t : tensor<3x5xf32>
    return %0 : tensor<3x5xf32>
  })");
  nlohmann::json result = json(
      0,
      {"reduce", "a.mlir", "--target=transforms",
       "--passes=--convert-elementwise-to-linalg --sf-decompose-permutations"});
  EXPECT_EQ(result["verdict"], "crash");
  EXPECT_EQ(result["steps"], 2);
  EXPECT_THAT(result["program"].get<std::string>(), Not(HasSubstr("linalg")));
  write("one-pass.mlir", result["one_pass"]["program"].get<std::string>());
  nlohmann::json alone = reproduce(result["one_pass"]);
  EXPECT_EQ(alone["passes"], "builtin.module(sf-decompose-permutations)");
  EXPECT_EQ(alone["blame"], result["blame"]);
}

TEST_F(ReduceTest, AFindingOfAnEarlierReleaseKeepsItsResult) {
  std::filesystem::copy(SHAPEFUZZ_SOURCE_DIR
                        "/reports/testdata/wrong_result_campaign",
                        "run", std::filesystem::copy_options::recursive);
  std::filesystem::path finding =
      std::filesystem::directory_iterator("run/findings")->path();
  std::string original = read(finding / "original.mlir");
  nlohmann::json before = nlohmann::json::parse(read(finding / "report.json"));
  nlohmann::json result = json(0, {"reduce", finding.native()});
  EXPECT_LT(result["ops"], result["ops_before"]);
  // A folder is guilty, so the reduced case needs no pass of ours.
  EXPECT_EQ(result["blame"]["pass"], "canonicalize");
  EXPECT_EQ(result["blame"]["folder"], true);
  EXPECT_EQ(nlohmann::json::parse(read(finding / "report.json"))["blame"],
            before["blame"]);
  EXPECT_EQ(result["steps"], 1);
  EXPECT_EQ(result["program"], read(finding / "reduced.mlir"));
  EXPECT_EQ(read(finding / "original.mlir"), original);
}

TEST_F(ReduceTest, IreeVerifiesAFileInItsOwnDialects) {
  write(
      "a.mlir",
      R"(util.func @work(%init: tensor<12x20xi32>, %x: tensor<12x20xi32>) -> tensor<12x20xi32> {
    %sum = arith.addi %init, %x : tensor<12x20xi32>
    %kept = util.optimization_barrier %sum : tensor<12x20xi32>
    util.return %kept : tensor<12x20xi32>
  })");
  // IREE parses and verifies; the crash is the wrapper's.
  writeScript("tool", "text=$(cat)\nout=$(echo \"$text\" | " SHAPEFUZZ_IREE_DIR
                      "/3.14.0/lib/*/site-packages/iree/compiler/_mlir_libs/"
                      "iree-opt \"$@\") || exit 1\n"
                      "case \"$* $text\" in *--cse*optimization_barrier*) kill "
                      "-SEGV $$;; esac\necho \"$out\"");
  nlohmann::json result =
      json(0, {"reduce", "a.mlir", "--target=opt", "--tool=./tool",
               "--passes=--cse", "-o", "b.mlir"});
  EXPECT_EQ(result["ops"], 2);
  EXPECT_THAT(read("b.mlir"), Not(HasSubstr("12x20")));
  EXPECT_EQ(reproduce(result)["verdict"], "crash");
}

TEST_F(ReduceTest, AnOutsideTestDecides) {
  write("a.mlir", "\xEF\xBB\xBF\"my.a\"() : () -> ()\r\n\"my.b\"() {n = 1} : "
                  "() -> ()\r\n\"my.c\"() : () -> ()\r\n");
  writeScript("has b.sh", "grep -q my.b \"$1\"");
  ToolRun result = run({"reduce", "a.mlir", "--test", "has b.sh"});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.output, "\"my.b\"() : () -> ()\n");
  EXPECT_THAT(result.errors, HasSubstr("from 3 ops to 1"));
}

TEST_F(ReduceTest, AnInterruptLeavesTheBestResult) {
  write("a.mlir", kSwappedResults);
  writeScript("test.sh", "[ -e b.mlir ] && kill -INT $(cat pid) && sleep "
                         "1000\ngrep -q forall \"$1\"");
  writeScript("go.sh", "echo $$ >pid; exec \"$1\" reduce a.mlir --test test.sh "
                       "-o b.mlir --json --timeout 1000");
  ToolRun ended = execute({"./go.sh", kShapefuzz});
  ASSERT_EQ(ended.status, 0) << ended.errors;
  nlohmann::json result = nlohmann::json::parse(ended.output);
  EXPECT_EQ(result["finished"], false);
  EXPECT_LT(result["ops"], result["ops_before"]);
  EXPECT_EQ(result["program"], read("b.mlir"));
}

TEST_F(ReduceTest, ATimeLimitEndsATestThatDoesNot) {
  write("a.mlir", kSwappedResults);
  writeScript("test.sh", "sleep 1000");
  EXPECT_EQ(json(0, {"reduce", "a.mlir", "--test=test.sh", "--time=0.3",
                     "--timeout=1000", "-o", "b.mlir"})["finished"],
            false);
  EXPECT_EQ(read("b.mlir"), kSwappedResults);
}

TEST_F(ReduceTest, BadInputIsRefusedAndNothingIsLost) {
  write("a.mlir", kSwappedResults);
  write("broken.mlir", "func.func @main(");
  writeScript("no.sh", "exit 7");
  std::filesystem::create_symlink("a.mlir", "link.mlir");
  expectRefusal({"reduce", "a.mlir", "--target=transforms", "--passes=--cse",
                 "-o", "b.mlir"},
                "does not fail");
  expectRefusal({"reduce", "a.mlir", "--test=no.sh", "-o", "b.mlir"},
                "exits with 7");
  expectRefusal({"reduce", "a.mlir", "--test=missing.sh"}, "does not exist");
  expectRefusal({"reduce", "a.mlir", "--test=a.mlir"}, "not executable");
  expectRefusal({"reduce", "broken.mlir", "--test=no.sh"}, ":1:");
  expectRefusal({"reduce", "a.mlir", "-o", "link.mlir"}, "would overwrite");
  expectRefusal({"reduce", "a.mlir", "-o", "nowhere/b.mlir"},
                "no folder nowhere");
  EXPECT_EQ(read("a.mlir"), kSwappedResults);
  EXPECT_FALSE(std::filesystem::exists("b.mlir"));
}

} // namespace
} // namespace shapefuzz
