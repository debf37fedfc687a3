// Runs the program as a user would.

#include "tests/program_test.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <thread>

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using llvm::StringRef;
using testing::HasSubstr;

constexpr const char *kTranspose = R"(
func.func @main(%x: tensor<2x3xi32>) -> tensor<3x2xi32> {
  %empty = tensor.empty() : tensor<3x2xi32>
  %r = linalg.transpose ins(%x : tensor<2x3xi32>) outs(%empty : tensor<3x2xi32>) permutation = [1, 0]
  return %r : tensor<3x2xi32>
})";

constexpr const char *kReshape = R"(
func.func @main(%x: tensor<2x3xi32>) -> tensor<3x2xi32> {
  %line = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  %r = tensor.expand_shape %line [[0, 1]] output_shape [3, 2] : tensor<6xi32> into tensor<3x2xi32>
  return %r : tensor<3x2xi32>
})";

class CommandLine : public ProgramTest {
protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write("transpose.mlir", kTranspose);
    write("reshape.mlir", kReshape);
  }
};

TEST_F(CommandLine, BadInputNamesItsCause) {
  write("broken.mlir", "func.func @main() {\n  nonsense\n}");
  write("x.npy", "1,2,3");
  for (StringRef command : {"check", "eval"}) {
    expectRefusal({command, "absent.mlir"},
                  "'absent.mlir': No such file or directory");
    expectRefusal({command, "broken.mlir"},
                  "broken.mlir:2:3: custom op 'nonsense' is unknown");
    expectRefusal({command, "transpose.mlir", "--input", "3x2xi32=1"},
                  "3x2xi32");
    expectRefusal({command, "transpose.mlir", "--input", "2x3xi32=1 2"},
                  "takes 6 values, not 2");
    expectRefusal({command, "transpose.mlir", "--input=@x.npy"},
                  "not a .npy file");
    expectRefusal({command, "transpose.mlir", "--input=1", "--input=2"},
                  "takes 1 argument");
    expectRefusal({command, "transpose.mlir", "--function=f"},
                  "no function @f; it has @main");
    expectRefusal({command, "transpose.mlir", "--frobnicate"}, "--frobnicate");
  }
  expectRefusal({}, "a command is missing");
  expectRefusal({"fuzz", "--time", "soon"}, "'soon' is not a time");
  expectRefusal({"fuzz", "-j", "0"}, "'0' is not a whole number from 1");
  expectRefusal({"fuzz", "--plant", "weeds"}, "unknown fault 'weeds'");
  expectRefusal({"fuzz", "--pipeline", "oil"},
                "unknown pipeline 'oil'; this target has basic");
  expectRefusal({"fuzz", "--target=transforms", "--passes=--no-such-pass"},
                "no-such-pass");
  expectRefusal(
      {"fuzz", "--target=transforms", "--passes=--canonicalize=speed=9"},
      "speed");
  expectRefusal({"fuzz", "--target=opt"}, "needs --tool");
  expectRefusal({"fuzz", "--target=opt", "--tool=./absent"},
                "no program './absent'");
  expectRefusal({"fuzz", "--target=opt", "--tool=/bin/true"},
                "does not read and print MLIR");
  expectRefusal({"fuzz", "--runs=1", "--out=x.npy"}, "x.npy");
  EXPECT_FALSE(fs::exists("shapefuzz-out"));
}

TEST_F(CommandLine, HelpHasExamplesAndVersionNamesMlir) {
  EXPECT_THAT(run({"--help"}).output, HasSubstr("shapefuzz fuzz --time 60s"));
  EXPECT_THAT(run({"eval", "--help"}).output, HasSubstr("--output @y.npy"));
  EXPECT_THAT(run({"--version"}).output, HasSubstr("MLIR 22"));
}

TEST_F(CommandLine, EvalReadsWindowsFilesAndItsOwnOutput) {
  write("saved on windows.mlir",
        "\xEF\xBB\xBF" + llvm::join(llvm::split(kReshape, '\n'), "\r\n"));
  EXPECT_EQ(
      run({"eval", "saved on windows.mlir", "--input", "2x3xi32=1 2 3 4 5 6"})
          .output,
      "result[0]: 3x2xi32=[1 2][3 4][5 6]\n");
  write("same.mlir",
        "func.func @main(%x: tensor<?x2xi32>, %i: index) -> (tensor<?x2xi32>, "
        "index) { return %x, %i : tensor<?x2xi32>, index }");
  ASSERT_EQ(run({"eval", "transpose.mlir", "--input=2x3xi32=1 2 3 4 5 6",
                 "--output", "@y.npy"})
                .status,
            0);
  EXPECT_EQ(json(0, {"eval", "same.mlir", "--input", "@y.npy", "--input",
                     "-20"})["results"],
            Json({"3x2xi32=[1 4][2 5][3 6]", "index=-20"}));
}

TEST_F(CommandLine, UndefinedBehaviourIsNoConclusion) {
  write("divide.mlir", "func.func @main(%a: i32) -> i32 { %q = arith.divsi %a, "
                       "%a : i32\n return %q : i32 }");
  EXPECT_EQ(json(3, {"eval", "divide.mlir", "--input=0"})["verdict"],
            "undefined-input");
  EXPECT_EQ(json(3, {"check", "divide.mlir", "--input=0",
                     "--target=transforms"})["verdict"],
            "undefined-input");
}

TEST_F(CommandLine, OneSeedGivesOneProgram) {
  ASSERT_EQ(run({"gen", "--seed", "6", "--count", "2", "--out", "made"}).status,
            0);
  EXPECT_EQ(read("made/7.mlir"), run({"gen", "--seed=7"}).output);
  EXPECT_NE(read("made/7.mlir"), read("made/6.mlir"));
}

TEST_F(CommandLine, CheckRunsKernelsAndNamesTheDevice) {
  for (StringRef chip : {"gfx942", "gfx1100"}) {
    Json report = json(
        0, {"check", "transpose.mlir", "--chip", chip, "--device=emulator"});
    EXPECT_EQ(report["verdict"], "pass");
    EXPECT_THAT(report["device"].get<std::string>(), HasSubstr(chip.str()));
  }
}

TEST_F(CommandLine, ProveAnswersWithItsStatus) {
  EXPECT_EQ(json(0, {"prove", "reshape.mlir", "reshape.mlir"})["verdict"],
            "proved");
  Json proof = json(1, {"prove", "transpose.mlir", "reshape.mlir"});
  EXPECT_NE(proof["counterexample"]["expected"],
            proof["counterexample"]["actual"]);
  write("other.mlir", "func.func @main() { return }");
  EXPECT_TRUE(
      json(3, {"prove", "reshape.mlir", "other.mlir"}).contains("reason"));
}

TEST_F(CommandLine, DoctorFindsNothingBroken) {
  Json checks = json(0, {"doctor"})["checks"];
  EXPECT_GE(llvm::count_if(
                checks,
                [](const Json &check) { return check["status"] == "working"; }),
            5);
}

TEST_F(CommandLine, TellsAnOutsideToolsFailuresApart) {
  auto verdictWith = [](StringRef script, int status) {
    writeTool(script);
    return json(status,
                {"check", "transpose.mlir", "--target=opt", "--tool=./tool",
                 "--passes=--cse",
                 script.contains("sleep") ? "--timeout=3s" : "--timeout=10m"});
  };
  EXPECT_EQ(verdictWith("true", 0)["verdict"], "pass");
  EXPECT_EQ(verdictWith("exit 1", 3)["declined"].size(), 1U);
  EXPECT_EQ(verdictWith("kill -SEGV $$", 1)["verdict"], "crash");
  EXPECT_EQ(verdictWith("exec sleep 600", 1)["verdict"], "hang");
  EXPECT_EQ(verdictWith("echo 'some.op'; exit", 3)["verdict"], "unsupported");
  EXPECT_EQ(
      verdictWith("case \"$*\" in *verify-each=false*) ;; *) exit 1;; esac",
                  1)["verdict"],
      "invalid-ir");
  Json wrong = verdictWith("cat reshape.mlir; exit", 1);
  EXPECT_EQ(wrong["verdict"], "wrong-result");
  EXPECT_EQ(wrong["blame"]["pass"], "cse");
}

TEST_F(CommandLine, FuzzesOtherVersionsOfMlirOpt) {
  for (StringRef tool : {"mlir-opt-19", "mlir-opt-22"}) {
    Json totals =
        Json::parse(run({"fuzz", "--target=opt", "--tool", tool, "--runs=40",
                         "--seed=1", "--out", tool, "--json"})
                        .output);
    EXPECT_GE(totals["verdicts"]["pass"], 20) << totals;
    EXPECT_EQ(totals["verdicts"]["tool-error"], 0);
  }
}

TEST_F(CommandLine, ACampaignOutlivesItsCompilerAndResumes) {
  writeTool("kill -SEGV $$");
  std::vector<StringRef> fuzz = {"fuzz",
                                 "--target=opt",
                                 "--tool=./tool",
                                 "--passes=--cse",
                                 "--runs=5",
                                 "--seed=1",
                                 "-j",
                                 "2"};
  Json first = json(1, fuzz);
  EXPECT_EQ(first["verdicts"]["crash"], 5);
  EXPECT_EQ(first["findings"], 1);
  // The same failure again is not new.
  EXPECT_EQ(json(0, fuzz)["cases"], 10);
  EXPECT_EQ(Json::parse(read("shapefuzz-out/stats.json"))["findings"], 1);
  EXPECT_EQ(Json::parse(
                read(fs::directory_iterator("shapefuzz-out/findings")->path() /
                     "report.json"))["count"],
            10);
}

TEST_F(CommandLine, AFindingsOwnCommandShowsItAgain) {
  json(1, {"fuzz", "--plant=delinearize-basis-order", "--pipeline=mma",
           "--device=emulator", "--runs=12", "--seed=1"});
  unsigned planted = 0;
  for (const fs::path &finding :
       fs::directory_iterator("shapefuzz-out/findings")) {
    Json report = Json::parse(read(finding / "report.json"));
    if (report.value("planted_fault", "") != "delinearize-basis-order")
      continue;
    ++planted;
    auto inFolder = [&](const std::string &command) {
      return execute({"/bin/sh", "-c",
                      "PATH=\"$1:$PATH\" && cd \"$0\" && " + command,
                      finding.native(), SHAPEFUZZ_BIN_DIR});
    };
    Json again = Json::parse(
        inFolder(report["reproduce"].get<std::string>() + " --json").output);
    EXPECT_EQ(again["verdict"], report["verdict"]);
    EXPECT_EQ(again["blame"], report["blame"]);
    EXPECT_EQ(StringRef(inFolder(report["replay_pass"]).output).trim(),
              StringRef(read(finding / "after.mlir")).trim());
  }
  EXPECT_GT(planted, 0U);
}

TEST_F(CommandLine, OneCampaignOwnsAFolderUntilItIsInterrupted) {
  llvm::sys::ProcessInfo campaign = llvm::sys::ExecuteNoWait(
      kShapefuzz, {kShapefuzz, "fuzz", "--target=transforms", "--time=20m"},
      std::nullopt, {"", "summary.txt", ""});
  for (int waited = 0; waited < 6000 && !fs::exists("shapefuzz-out/stats.json");
       ++waited)
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  expectRefusal({"fuzz", "--runs=1"}, "another campaign is running");
  kill(campaign.Pid, SIGINT);
  EXPECT_GE(llvm::sys::Wait(campaign, std::nullopt).ReturnCode, 0);
  EXPECT_THAT(read("summary.txt"), HasSubstr("Interrupted after"));
}

TEST_F(CommandLine, CheckKeepsToTheVectorSizesOfTheFilesSchedule) {
  write("masked.mlir", R"(
    module attributes {transform.with_named_sequence} {
      func.func @main(%x: tensor<?xi32>) -> tensor<?xi32> {
        %r = linalg.add ins(%x, %x : tensor<?xi32>, tensor<?xi32>) outs(%x : tensor<?xi32>) -> tensor<?xi32>
        return %r : tensor<?xi32>
      }
      transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
        %add = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
        transform.structured.vectorize %add vector_sizes [2] : !transform.any_op
        transform.yield
      }
    })");
  json(0, {"check", "masked.mlir", "--target=transforms", "--input=2xi32=1 2"});
  EXPECT_EQ(json(3, {"check", "masked.mlir", "--target=transforms",
                     "--input=3xi32=1 2 3"})["verdict"],
            "undefined-input");
  EXPECT_NE(run({"check", "masked.mlir", "--target=transforms"}).status, 1);
}

TEST_F(CommandLine, AMaskExcusesNoIndexOfADimensionThatTheVectorLacks) {
  write("off.mlir", R"(
    func.func @main(%t: tensor<4x1xi32>, %i: index, %pad: i32) -> vector<1xi32> {
      %c0 = arith.constant 0 : index
      %off = arith.constant dense<false> : vector<1xi1>
      %v = vector.transfer_read %t[%i, %c0], %pad, %off {in_bounds = [true]} : tensor<4x1xi32>, vector<1xi32>
      return %v : vector<1xi32>
    })");
  for (auto [index, status] : {std::pair{"--input=3", 0}, {"--input=4", 3}})
    json(status, {"check", "off.mlir", "--target=transforms", "--passes=--cse",
                  "--input=4x1xi32=1", index, "--input=7"});
}

} // namespace
} // namespace shapefuzz
