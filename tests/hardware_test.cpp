// What a user with a real GPU meets, on a mock of its HIP library.

#include "tests/iree_test.h"

namespace shapefuzz {
namespace {

using testing::HasSubstr;

constexpr StringRef kDoubling = R"(
func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<8xf32>
  %r = linalg.add ins(%x, %x : tensor<8xf32>, tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
})";

class Hardware : public ProgramTest {
protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write("case.mlir", kDoubling);
  }

  /// See device/testing/mock_gpu.cpp for `settings`.
  Json onMock(int status, std::vector<std::string> settings,
              llvm::ArrayRef<StringRef> arguments) {
    std::filesystem::remove("log.once");
    settings.emplace_back("LD_LIBRARY_PATH=" SHAPEFUZZ_BIN_DIR "/../mock-gpu");
    settings.push_back("MOCK_GPU_LOG=" + (folder / "log").native());
    std::vector<StringRef> command = {"/usr/bin/env"};
    llvm::append_range(command, settings);
    command.emplace_back(kShapefuzz);
    llvm::append_range(command, arguments);
    command.emplace_back("--json");
    ToolRun result = execute(command);
    EXPECT_EQ(result.status, status) << result.output << result.errors;
    return Json::parse(result.output);
  }

  Json check(int status, std::vector<std::string> settings, bool onIree) {
    std::vector<StringRef> arguments = {"check", "case.mlir",
                                        "--input=8xf32=3.5"};
    if (onIree)
      llvm::append_values(arguments, "--target=iree", kNewest);
    else
      arguments.emplace_back("--pipeline=basic");
    return onMock(status, std::move(settings), arguments);
  }
};

TEST_F(Hardware, ARightResultPassesAndNamesTheGpu) {
  for (bool onIree : {false, true})
    EXPECT_EQ(check(0, {}, onIree)["device"], "Mock Instinct (gfx942)");
}

TEST_F(Hardware, AWrongResultIsCountedAndTriedOnTheEmulator) {
  for (bool onIree : {false, true})
    for (auto [mode, failures] : {std::pair("flaky", 1), {"wrong", 10}}) {
      Json report = check(1, {std::string("MOCK_GPU=") + mode}, onIree);
      EXPECT_EQ(report["verdict"], "wrong-result");
      EXPECT_EQ(report["hardware"], (Json{{"launches", 10},
                                          {"failures", failures},
                                          {"emulator", "pass"},
                                          {"emulator_agrees", false}}));
    }
}

TEST_F(Hardware, ACampaignKeepsAFailureThatAFreshWorkerDoesNotSee) {
  onMock(1, {"MOCK_GPU=flaky"},
         {"fuzz", "--runs=3", "--seed=1", "--pipeline=basic", "--no-reduce",
          "--out=out"});
  Json report = Json::parse(
      read(std::filesystem::directory_iterator("out/findings")->path() /
           "report.json"));
  EXPECT_EQ(report["hardware"]["failures"], 1);
  EXPECT_EQ(report["hardware"]["launches"], 10);
}

TEST_F(Hardware, EachKindOfFaultIsAFinding) {
  const std::vector<std::string> faults[] = {
      {"MOCK_GPU=illegal"},
      {"MOCK_GPU=abort", "MOCK_GPU_TEXT=Memory access fault by GPU node-2\n"
                         "GPU core dump failed\n"},
      {"MOCK_GPU=abort",
       "MOCK_GPU_TEXT=Callback: Queue 0x7f aborting with error : "
       "HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION\n"}};
  for (bool onIree : {false, true})
    for (const std::vector<std::string> &fault : faults) {
      Json report = check(1, fault, onIree);
      EXPECT_EQ(report["verdict"], "memory-fault") << fault.back();
      // The snapshots were looked at, and are right.
      EXPECT_TRUE(report["blame"]["stage"] != "runtime") << report["blame"];
    }
}

TEST_F(Hardware, AnEarlierAnswerInFreshMemoryDoesNotPass) {
  for (bool onIree : {false, true})
    EXPECT_EQ(
        check(1, {"MOCK_GPU=stale", "MOCK_GPU_STALE=7"}, onIree)["verdict"],
        "wrong-result");
}

TEST_F(Hardware, AReportNamesTheEmulatorIfTheCaseFellBackOnIt) {
  EXPECT_EQ(check(0, {"MOCK_GPU=vanish"}, /*onIree=*/true)["device"],
            "shapefuzz emulator (gfx942)");
}

TEST_F(Hardware, WorkersShareTheGpusAndHaveAMemoryLimit) {
  // Each launch fails, so the status does not rest on what the cases are.
  onMock(1, {"MOCK_GPU=wrong"},
         {"fuzz", "--runs=12", "-j2", "--seed=1", "--pipeline=basic",
          "--no-reduce", "--out=out"});
  EXPECT_THAT(read("log"),
              testing::AllOf(HasSubstr("GPU 0, memory limited"),
                             HasSubstr("GPU 1, memory limited"),
                             testing::Not(HasSubstr("unlimited"))));
}

TEST_F(Hardware, DoctorHoldsTheEmulatorAgainstTheGpu) {
  for (auto [mode, status] : {std::pair("", "working"), {"wrong", "broken"}}) {
    Json checks = onMock(*mode ? 3 : 0, {std::string("MOCK_GPU=") + mode},
                         {"doctor", kNewest})["checks"];
    auto found = llvm::find_if(checks, [](const Json &entry) {
      return entry["part"] == "emulator against gfx942";
    });
    ASSERT_NE(found, checks.end());
    EXPECT_EQ((*found)["status"], status) << *found;
  }
}

} // namespace
} // namespace shapefuzz
