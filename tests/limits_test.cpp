#include "core/program.h"
#include "oracle/interpreter/interpreter.h"
#include "tests/program_test.h"
#include "llvm/ADT/StringExtras.h"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;
using testing::HasSubstr;
using Command = std::vector<StringRef>;

constexpr const char *kFinding = "old/findings/a11067a93e8c";
constexpr const char *kTool = "--tool=" SHAPEFUZZ_LLVM_BIN_DIR "/mlir-opt";
constexpr const char *kTooDeep = "limit of 1024 levels";
constexpr const char *kIdentity =
    "func.func @main(%a: tensor<?xi8>) -> tensor<?xi8> {\n"
    "  return %a : tensor<?xi8>\n}\n";

std::string repeat(StringRef text, size_t times) {
  return llvm::join(std::vector(times, text), "");
}

/// The function is one of the levels.
std::string nestedProgram(size_t levels) {
  return "func.func @main(%a: i1) -> i1 {\n" +
         repeat("scf.if %a {\n", levels - 1) + repeat("}\n", levels - 1) +
         "return %a : i1\n}\n";
}

class Limits : public ProgramTest {
protected:
  void SetUp() override {
    ProgramTest::SetUp();
    fs::copy(SHAPEFUZZ_SOURCE_DIR "/reports/testdata/wrong_result_campaign",
             "old", fs::copy_options::recursive);
    write("fine.mlir", kIdentity);
  }

  static void expectAllRefuse(llvm::ArrayRef<Command> commands,
                              const char *cause) {
    for (const Command &command : commands) {
      SCOPED_TRACE(llvm::join(command, " "));
      expectRefusal(command, cause);
    }
  }
  static void writeHuge(const fs::path &file) {
    write(file.native(), "");
    fs::resize_file(file, (1 << 30) + 1);
  }
};

TEST_F(Limits, EveryCommandRefusesAProgramPastThem) {
  std::vector<Command> commands = {
      {"eval", "a.mlir"},
      {"check", "a.mlir"},
      {"check", "a.mlir", "--target=opt", "--passes=--cse", kTool},
      {"bisect", "a.mlir", "--passes=--cse", kTool},
      {"prove", "a.mlir", "fine.mlir"},
      {"prove", "fine.mlir", "a.mlir"},
      {"reduce", "a.mlir", "--target=transforms"},
      {"replay", "a.mlir"},
      {"keep", "a.mlir"},
      {"fuzz", "--runs=1", "--seeds=a.mlir"}};
  write("a.mlir", "// shapefuzz-case: 1\n" + nestedProgram(100'000));
  expectAllRefuse(commands,
                  "a.mlir:1026: past the limit of 1024 levels of nesting");
  writeHuge("a.mlir");
  expectAllRefuse(commands,
                  "'a.mlir': it is larger than the limit of 1024 MiB");
}

TEST_F(Limits, AProgramAtThemIsNoFinding) {
  write("a.mlir", nestedProgram(1024));
  EXPECT_EQ(json(0, {"check", "a.mlir", "--input=0", "--target=transforms",
                     "--passes=--cse --canonicalize"})["verdict"],
            "pass");
}

TEST_F(Limits, ASeedFileLosesOnlyThePartPastThem) {
  write("a.mlir", nestedProgram(100'000) + "// -----\n" + kIdentity);
  EXPECT_THAT(run({"fuzz", "--runs=1", "--target=transforms", "--no-reduce",
                   "--seeds=a.mlir"})
                  .errors,
              testing::AllOf(HasSubstr("1 from 1 file; parts left out: 1"),
                             HasSubstr(kTooDeep)));
}

TEST_F(Limits, HoldNeitherAFuzzersInputNorAFileWithItsOwnTest) {
  std::string crash = "crash-" + repeat("0", 40);
  write(crash, repeat("(", 2000));
  EXPECT_TRUE(nlohmann::json::parse(
                  run({"check", crash, "--json", "--target=transforms"}).output)
                  .contains("verdict"));

  write("a.mlir", "module attributes {a.b = " + repeat("[", 1100) +
                      repeat("]", 1100) + "} {}\n" + kIdentity);
  write("test", "#!/bin/sh\ngrep -q 'func.func' \"$1\"\n");
  fs::permissions("test", fs::perms::owner_all);
  EXPECT_THAT(json(0, {"reduce", "a.mlir", "--test=./test"})["program"],
              testing::Not(HasSubstr("[[")));
}

TEST_F(Limits, AFindingsProgramIsHeldToThem) {
  write(std::string(kFinding) + "/original.mlir", nestedProgram(100'000));
  auto commands = {Command{"reduce", kFinding}, Command{"replay", kFinding},
                   Command{"keep", kFinding}};
  expectAllRefuse(commands, kTooDeep);
  // A later release names the types, so its reader does not parse the program.
  std::string file = std::string(kFinding) + "/report.json";
  nlohmann::json report = nlohmann::json::parse(read(file));
  report["shapefuzz_version"] = "0.2.0";
  write(file, report.dump());
  EXPECT_EQ(run({"report", "old"}).status, 0);
  expectAllRefuse(commands, kTooDeep);
}

TEST_F(Limits, EveryCommandRefusesJsonPastThem) {
  std::string deep = repeat("[", 100'000) + repeat("]", 100'000);
  write("known.json", deep);
  expectRefusal({"fuzz", "--runs=1", "--known-bugs=known.json"}, kTooDeep);

  std::string statistics = read("old/stats.json");
  std::vector<Command> commands = {{"report", "old"},
                                   {"merge", "old", "--out=merged"},
                                   {"fuzz", "--runs=1", "--out=old"}};
  write("old/stats.json", deep);
  expectAllRefuse(commands, kTooDeep);
  EXPECT_EQ(read("old/stats.json"), deep);
  write("old/stats.json", statistics);

  commands.insert(commands.end(), {{"report", kFinding},
                                   {"reduce", kFinding},
                                   {"replay", "old"},
                                   {"keep", kFinding},
                                   {"known", kFinding, "--link=a"}});
  write(std::string(kFinding) + "/report.json", deep);
  expectAllRefuse(commands, kTooDeep);
}

TEST_F(Limits, EveryCommandRefusesAnInputPastThem) {
  writeHuge("a.npy");
  for (StringRef command : {"eval", "check", "reduce"}) {
    expectRefusal({command, "fine.mlir", "--input=67108865xi8=1"},
                  "more than 67108864 elements");
    expectRefusal({command, "fine.mlir", "--input=@a.npy"},
                  "limit of 1024 MiB");
  }
}

TEST_F(Limits, AValuePastTheInterpretersIsUnsupported) {
  write("a.mlir", R"(func.func @main(%n: index) -> index {
    %c0 = arith.constant 0 : index
    %0 = tensor.empty(%n) : tensor<?xi8>
    %1 = tensor.dim %0, %c0 : tensor<?xi8>
    return %1 : index
  })");
  EXPECT_EQ(json(0, {"eval", "a.mlir", "--input=16777216"})["results"][0],
            "index=16777216");
  EXPECT_THAT(json(3, {"eval", "a.mlir", "--input=16777217"})["message"],
              HasSubstr("the limit is 16777216 elements"));
}

TEST_F(Limits, AnArgumentTooLargeToMakeIsUnsupported) {
  write("a.mlir", R"(func.func @main(%a: memref<67108865xi8>, %b: i8) {
    linalg.fill ins(%b : i8) outs(%a : memref<67108865xi8>)
    return
  })");
  EXPECT_THAT(json(3, {"check", "a.mlir", "--pipeline=basic"})["message"],
              HasSubstr("past the limit of 67108864 elements"));
}

TEST_F(Limits, TheInterpreterEntersSoManyRegions) {
  write("a.mlir", nestedProgram(400));
  EXPECT_EQ(json(0, {"eval", "a.mlir", "--input=1"})["results"][0], "i1=1");
  write("a.mlir", nestedProgram(401));
  EXPECT_THAT(json(3, {"eval", "a.mlir", "--input=1"})["message"],
              HasSubstr("the limit is 400 levels"));
}

TEST(StepLimit, AllowsExactlySoMany) {
  auto context = createContext();
  Program program = llvm::cantFail(parseProgram(nestedProgram(9), *context));
  auto runWithin = [&](uint64_t steps) {
    return evaluate(llvm::cantFail(findFunction(*program, "main")),
                    Tensor{{.width = 1}, {}, {1}}, {.stepLimit = steps});
  };
  uint64_t steps = llvm::cantFail(runWithin(1000)).steps;
  EXPECT_EQ(toString(runWithin(steps).takeError()), "");
  EXPECT_THAT(toString(runWithin(steps - 1).takeError()),
              HasSubstr("more than " + std::to_string(steps - 1) + " steps"));
}

TEST_F(Limits, ARunPastTheInterpretersIsUnsupported) {
  write("a.mlir",
        R"(func.func @main(%a: tensor<2000x2000xi8>) -> tensor<2000x2000xi8> {
    %0 = linalg.matmul ins(%a, %a : tensor<2000x2000xi8>, tensor<2000x2000xi8>)
                       outs(%a : tensor<2000x2000xi8>) -> tensor<2000x2000xi8>
    return %0 : tensor<2000x2000xi8>
  })");
  EXPECT_THAT(json(3, {"eval", "a.mlir", "--input=2000x2000xi8=1"})["message"],
              HasSubstr("more than 2000000000 steps"));
}

} // namespace
} // namespace shapefuzz
