// Files in a compiler's own dialects, and bisection over compilers.

#include "replay/corpus.h"
#include "tests/program_test.h"

namespace shapefuzz {
namespace {

using Json = nlohmann::json;
using llvm::StringRef;
using testing::HasSubstr;

constexpr const char *kIreeOpt = SHAPEFUZZ_IREE_DIR "/3.14.0/bin/iree-opt";
constexpr const char *kMlirOpt = SHAPEFUZZ_LLVM_BIN_DIR "/mlir-opt";

constexpr const char *kSum = R"(
util.func public @sum(%x: tensor<4xi32>) -> tensor<4xi32> {
  %a = arith.addi %x, %x : tensor<4xi32>
  %b = arith.addi %x, %x : tensor<4xi32>
  %r = arith.addi %a, %b : tensor<4xi32>
  util.return %r : tensor<4xi32>
})";

/// The interpreter has no rule for a list, and the prover none for a branch.
constexpr const char *kList = R"(
util.func public @main(%n: index) -> !util.list<i32> {
  %unused = arith.addi %n, %n : index
  cf.br ^end
^end:
  %list = util.list.create %n : !util.list<i32>
  util.return %list : !util.list<i32>
})";

class OtherCompilers : public ProgramTest {
protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write("sum.mlir", kSum);
    write("list.mlir", kList);
  }

  /// `real`, but `script` changes $text when the tool is given `--cse` and a
  /// function.
  static void writeVariant(const std::string &name, const std::string &real,
                           const std::string &script) {
    write(name, "#!/bin/sh\ntext=$(cat)\ncase \"$* $text\" in *--cse*.func*) " +
                    script + ";; esac\nprintf '%s\\n' \"$text\" | '" + real +
                    "' \"$@\"\n");
    std::filesystem::permissions(name, std::filesystem::perms::owner_all);
  }

  static Json check(int status, StringRef file, StringRef tool,
                    StringRef passes = "--passes=--cse") {
    return json(status,
                {"check", file, "--target=opt", "--tool", tool, passes});
  }
};

TEST_F(OtherCompilers, AToolsOwnDialectsAreInterpreted) {
  EXPECT_THAT(check(0, "sum.mlir", kIreeOpt)["message"], HasSubstr("agreed"));
  writeVariant("wrong", kIreeOpt, "text=$(echo \"$text\" | sed s/addi/muli/)");
  Json report = check(1, "sum.mlir", "./wrong");
  EXPECT_EQ(report["verdict"], "wrong-result");
  EXPECT_EQ(report["blame"]["pass"], "cse");
  EXPECT_EQ(report["function"], "sum");
}

TEST_F(OtherCompilers, ACrashIsReportedInOpsThatTheInterpreterLacks) {
  EXPECT_EQ(check(3, "list.mlir", kIreeOpt)["verdict"], "unsupported");
  writeVariant("crashing", kIreeOpt, "kill -SEGV $$");
  Json report =
      check(1, "list.mlir", "./crashing", "--passes=--canonicalize --cse");
  EXPECT_EQ(report["verdict"], "crash");
  EXPECT_EQ(report["blame"]["pass"], "cse");
  EXPECT_THAT(report["before"], testing::Not(HasSubstr("addi")));
}

TEST_F(OtherCompilers, PassesGoOnAfterOneThatBringsInSuchDialects) {
  write("plain.mlir", "func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> { "
                      "%dead = arith.addi %x, %x : tensor<4xi32> "
                      "return %x : tensor<4xi32> }");
  EXPECT_THAT(check(0, "plain.mlir", kIreeOpt,
                    "--passes=--iree-import-public --cse")["message"],
              HasSubstr("agreed"));
}

TEST_F(OtherCompilers, AToolsPatternIsBlamedAsTheLinkedOnesIs) {
  for (const char *name :
       {"index_cast_pair", "flatten_memref_on_tensor", "masked_copy_folded",
        "unpack_absorbs_untiled_slice"}) {
    std::string file =
        SHAPEFUZZ_SOURCE_DIR "/corpus/mlir/" + std::string(name) + ".mlir";
    RegressionCase stored = llvm::cantFail(readRegressionCase(file));
    std::string passes = "--passes=" + stored.tested.schedule.str();
    Json blame = check(1, file, kMlirOpt, passes)["blame"];
    EXPECT_TRUE(blame.contains("pattern") || blame.contains("folder")) << name;
    EXPECT_EQ(blame,
              json(1, {"check", file, "--target=transforms", passes})["blame"])
        << name;
  }
}

TEST_F(OtherCompilers, AFindingInIreesDialectsReplaysAndReduces) {
  write("case.mlir", R"(// shapefuzz-case: 1
// target: iree
// passes: --canonicalize
// expect: IREE 3.6.0: wrong-result in canonicalize
util.func public @main(%x: index, %y: index) -> (index, index) {
  %narrow = arith.index_cast %x : index to i8
  %wide = arith.index_cast %narrow : i8 to index
  %square = arith.muli %y, %y : index
  %kept = util.optimization_barrier %square : index
  util.return %wide, %kept : index, index
})");
  constexpr const char *kIree = "--iree=" SHAPEFUZZ_IREE_DIR "/3.6.0/bin";
  EXPECT_EQ(json(0, {"replay", "case.mlir", kIree})["results"][0]["status"],
            "still fails");
  Json reduced = json(0, {"reduce", "case.mlir", "--target=iree", kIree,
                          "--passes=--canonicalize"});
  EXPECT_EQ(reduced["blame"]["pattern"], "IndexCastOfIndexCast");
  EXPECT_LE(reduced["ops"], 3);
}

TEST_F(OtherCompilers, AFileThatNoParserTakesIsBadInput) {
  write("bad.mlir", "util.func @main(");
  expectRefusal({"check", "bad.mlir", "--target=opt", "--tool", kIreeOpt,
                 "--passes=--cse"},
                "cannot read it");
  expectRefusal({"check", "sum.mlir", "--target=opt", "--tool", kIreeOpt},
                "needs --passes");
  expectRefusal({"check", "sum.mlir", "--target=transforms"}, "sum.mlir:2");
}

TEST_F(OtherCompilers, BisectSaysWhereABugCameAndWent) {
  write("a.mlir", "func.func @main(%x: i32) -> i32 {\n%r = arith.addi %x, %x : "
                  "i32\nreturn %r : i32 }");
  writeVariant("v1", kMlirOpt, "true");
  writeVariant("v2", kMlirOpt, "text=$(echo \"$text\" | sed s/addi/muli/)");
  writeVariant("v3", kMlirOpt, "kill -SEGV $$");
  writeVariant("v4", kMlirOpt, "true");
  Json found = json(1, {"bisect", "a.mlir", "--passes=--cse", "--tool=./v1",
                        "--tool=./v2", "--tool=./v3", "--tool=./v4"});
  EXPECT_EQ(found["last_passing"], "./v1");
  EXPECT_EQ(found["first_failing"], "./v2");
  EXPECT_EQ(found["fixed_in"], "./v4");
  EXPECT_EQ(found["results"][2]["verdict"], "crash");

  ToolRun none = run({"bisect", "a.mlir", "--passes=--cse", "--tool=./v1"});
  EXPECT_EQ(none.status, 0);
  EXPECT_THAT(none.output, HasSubstr("None fails"));
  EXPECT_EQ(json(3, {"bisect", "a.mlir", "--passes=--no-such",
                     "--tool=./v1"})["results"][0]["verdict"],
            "unsupported");
  expectRefusal({"bisect", "a.mlir", "--tool=./v1", "--tool=./v5"},
                "no program './v5'");
  expectRefusal({"bisect", "a.mlir"}, "needs --iree DIR or --tool PATH");
}

TEST_F(OtherCompilers, GitBisectGetsItsOwnStatuses) {
  writeVariant("crashing", kIreeOpt, "kill -SEGV $$");
  auto status = [](StringRef file, StringRef tool, StringRef flag = "--json") {
    return run({"check", "--git-bisect", file, "--target=opt", "--tool", tool,
                "--passes=--cse", flag})
        .status;
  };
  EXPECT_EQ(status("list.mlir", kIreeOpt), 0);
  EXPECT_EQ(status("list.mlir", "./crashing"), 1);
  EXPECT_EQ(status("list.mlir", "./was-not-built"), 125);
  EXPECT_EQ(status("list.mlir", kMlirOpt), 125);
  EXPECT_EQ(status("missing.mlir", kIreeOpt), 128);
  EXPECT_EQ(status("list.mlir", kIreeOpt, "--no-such-flag"), 128);
}

} // namespace
} // namespace shapefuzz
