#include "tests/iree_test.h"

namespace shapefuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Two dispatches, of which the second is a convolution that accumulates in
/// f16.
constexpr StringRef kHalfConvolution = R"(
func.func @main(%v: tensor<5xi32>, %image: tensor<1x5x5x4xf16>, %filter: tensor<2x2x4x16xf16>)
    -> (tensor<5xi32>, tensor<1x4x4x16xf16>) {
  %square = arith.muli %v, %v : tensor<5xi32>
  %zero = arith.constant dense<0.0> : tensor<1x4x4x16xf16>
  %sums = linalg.conv_2d_nhwc_hwcf ins(%image, %filter : tensor<1x5x5x4xf16>, tensor<2x2x4x16xf16>)
      outs(%zero : tensor<1x4x4x16xf16>) -> tensor<1x4x4x16xf16>
  return %square, %sums : tensor<5xi32>, tensor<1x4x4x16xf16>
})";

TEST_F(Iree, PassesARightProgramOnTheNewestAndOldestRelease) {
  EXPECT_EQ(check(0, kHalfConvolution, {kNewest, "--chip=gfx1100"})["verdict"],
            "pass");
  EXPECT_THAT(text(check(0, kHalfConvolution, {kOldest})["compiler"]),
              HasSubstr("IREE 3.1.0"));
}

TEST_F(Iree, RefusesACampaignThatHasNoDeviceForItsModules) {
  std::filesystem::create_directory("bin");
  std::filesystem::copy(kShapefuzz, "bin");
  ToolRun campaign = execute({"bin/shapefuzz", "fuzz", "--target=iree", kNewest,
                              "--device=emulator", "--runs=1"});
  EXPECT_EQ(campaign.status, 2) << campaign.output;
  EXPECT_THAT(campaign.errors, HasSubstr("cannot load the emulator"));

  write("case.mlir", kHalfConvolution);
  EXPECT_EQ(execute({"bin/shapefuzz", "check", "case.mlir", "--target=iree",
                     kNewest, "--chip=cpu"})
                .status,
            0);
}

TEST_F(Iree, RunsAFunctionThatIgnoresAnArgument) {
  Json report =
      check(0, R"(
    func.func @main(%x: tensor<4xi32>, %y: tensor<4xi32>, %ignored: tensor<4xi32>) -> tensor<4xi32> {
      %sum = arith.addi %x, %y : tensor<4xi32>
      return %sum : tensor<4xi32>
    })",
            {kMiddle, "--chip=cpu", "--iree-flag=--iree-opt-level=O3"});
  EXPECT_EQ(report["verdict"], "pass");
}

TEST_F(Iree, BlamesTheRuntimeForADeathOnEveryDevice) {
  // An argument with a name of its own is passed although it is not read.
  Json report = check(1, R"(
    func.func @main(%x: tensor<4xi32>, %y: tensor<4xi32>, %ignored: tensor<4xi32> {iree.abi.name = "spare"}) -> tensor<4xi32> {
      %sum = arith.addi %x, %y : tensor<4xi32>
      return %sum : tensor<4xi32>
    })",
                      {kMiddle});
  EXPECT_EQ(report["verdict"], "memory-fault");
  EXPECT_EQ(report["blame"], (Json{{"stage", "runtime"}}));
}

TEST_F(Iree, PassesAnArgumentThatIsOnlyReturnedOrMeasured) {
  for (const char *spare : {"", ", %ignored: tensor<4xi32>"})
    check(0,
          std::string(R"(
      func.func @main(%back: tensor<4xi32>, %sized: tensor<?xi32>)") +
              spare + R"() -> (tensor<4xi32>, i32) {
        %c0 = arith.constant 0 : index
        %size = tensor.dim %sized, %c0 : tensor<?xi32>
        %narrow = arith.index_cast %size : index to i32
        return %back, %narrow : tensor<4xi32>, i32
      })",
          {kMiddle, "--chip=cpu"});
}

TEST_F(Iree, CarriesEveryKindOfValue) {
  Json report =
      check(0, R"(
    func.func @main(%i: i8, %f: f32, %one: tensor<f64>, %bits: tensor<?x2xi1>, %h: tensor<2xbf16>)
        -> (i8, f32, tensor<f64>, tensor<?x2xi1>, tensor<2xbf16>) {
      %twice = arith.addf %one, %one : tensor<f64>
      return %i, %f, %twice, %bits, %h : i8, f32, tensor<f64>, tensor<?x2xi1>, tensor<2xbf16>
    })",
            {kNewest, "--input=-3", "--input=1.5", "--input=f64=1099511627777",
             "--input=3x2xi1=1 0 0 1 1 1", "--input=2xbf16=3 -4"});
  EXPECT_EQ(report["message"], "11 elements agreed in 1 run");
}

TEST_F(Iree, BlamesThePassThatChangesTheResult) {
  Json report = check(1, R"(
    #same = affine_map<(a, b) -> (a, b)>
    func.func @main(%x: tensor<5x2xi64>) -> tensor<2x5xi64> {
      %empty = tensor.empty() : tensor<2x5xi64>
      %turned = linalg.transpose ins(%x : tensor<5x2xi64>) outs(%empty : tensor<2x5xi64>) permutation = [1, 0]
      %scaled = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
          ins(%turned : tensor<2x5xi64>) outs(%empty : tensor<2x5xi64>) {
      ^bb0(%in: i64, %out: i64):
        %column = linalg.index 1 : index
        %factor = arith.index_cast %column : index to i64
        %product = arith.muli %in, %factor : i64
        linalg.yield %product : i64
      } -> tensor<2x5xi64>
      return %scaled : tensor<2x5xi64>
    })",
                      {kMiddle});
  EXPECT_EQ(report["verdict"], "wrong-result");
  EXPECT_EQ(report["blame"]["stage"], "transform");
  EXPECT_EQ(report["blame"]["pass"],
            "iree-global-opt-propagate-linalg-transpose");
  EXPECT_THAT(text(report["blame"]["pattern"]), HasSubstr("Transpose"));
  EXPECT_FALSE(report.value("emulator_only", false));
  EXPECT_THAT(text(report["compile_command"]), HasSubstr("llvm-cpu"));
}

TEST_F(Iree, TheProverJudgesEachPassUpToDispatchCreation) {
  constexpr StringRef kTurned = R"(
    func.func @main(%x: tensor<?x6xi32>) -> tensor<?x2x3xi32> {
      %c0 = arith.constant 0 : index
      %rows = tensor.dim %x, %c0 : tensor<?x6xi32>
      %square = arith.muli %x, %x : tensor<?x6xi32>
      %r = tensor.expand_shape %square [[0], [1, 2]] output_shape [%rows, 2, 3] : tensor<?x6xi32> into tensor<?x2x3xi32>
      return %r : tensor<?x2x3xi32>
    })";
  write("seed.mlir", kTurned);
  Json passes = json(0, {"fuzz", "--target=iree", kNewest, "--device=emulator",
                         "--pipeline=dispatches", "--seeds=seed.mlir",
                         "--runs=1", "--seed=1"})["passes"];
  EXPECT_EQ(passes["iree-abi-wrap-entry-points"]["proved"], 1);
  EXPECT_EQ(passes["iree-dispatch-creation-form-dispatch-regions"]["proved"],
            1);

  // Each element of this input survives the casts.
  Json report = check(1, R"(
    func.func @main(%x: tensor<4xi64>) -> tensor<4xi64> {
      %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%x : tensor<4xi64>) {
      ^bb0(%in: i64):
        %index = arith.index_cast %in : i64 to index
        %narrow = arith.index_cast %index : index to i8
        %wide = arith.index_cast %narrow : i8 to index
        %out = arith.index_cast %wide : index to i64
        linalg.yield %out : i64
      } -> tensor<4xi64>
      return %r : tensor<4xi64>
    })",
                      {kMiddle, "--chip=cpu", "--input=4xi64=1 2 3 4"});
  EXPECT_EQ(report["verdict"], "index-mismatch");
  EXPECT_EQ(report["blame"]["pattern"], "IndexCastOfIndexCast");
}

TEST_F(Iree, BlamesTheDispatchThatIsMiscompiled) {
  Json report = check(1, kHalfConvolution, {kMiddle, "--chip=gfx1100"});
  EXPECT_EQ(report["verdict"], "race");
  EXPECT_THAT(text(report["message"]), HasSubstr("another lane"));
  EXPECT_EQ(report["blame"]["stage"], "codegen");
  // It gives both halves of a wave the same rows of the accumulator.
  EXPECT_EQ(report["blame"]["pass"],
            "iree-gpu-distribute-inner-tiled-to-lanes");
  EXPECT_FALSE(report.value("emulator_only", false));
  Json codegen = report["blame"]["codegen"];
  EXPECT_THAT(text(codegen["dispatch"]), HasSubstr("dispatch_1_conv"));
  EXPECT_EQ(codegen["pipeline"], "LLVMGPUTileAndFuse");
  EXPECT_EQ(codegen["cpu_is_right"], true);
  EXPECT_EQ(codegen["other_chip_is_right"], true);
  EXPECT_THAT(codegen["hidden_by"],
              ElementsAre("--iree-codegen-llvmgpu-use-igemm=false"));
}

TEST_F(Iree, BlamesThePassThatLeavesInvalidIr) {
  Json report = check(1, R"(
    func.func @main(%x: tensor<1x10xi32>) -> tensor<5x2xi32> {
      %wide = tensor.expand_shape %x [[0, 1], [2, 3]] output_shape [1, 1, 5, 2] : tensor<1x10xi32> into tensor<1x1x5x2xi32>
      %flat = tensor.collapse_shape %wide [[0, 1, 2], [3]] : tensor<1x1x5x2xi32> into tensor<5x2xi32>
      return %flat : tensor<5x2xi32>
    })",
                      {kMiddle});
  EXPECT_EQ(report["verdict"], "invalid-ir");
  EXPECT_EQ(report["blame"]["pass"],
            "iree-dispatch-creation-fold-unit-extent-dims");
  EXPECT_THAT(text(report["before"]), HasSubstr("tensor.expand_shape"));
}

TEST_F(Iree, BlamesTheMiscompileOnWhichCodeGenerationFails) {
  Json report = check(
      1, R"(
    func.func @main(%x: tensor<3xf32>, %out: tensor<?x1x2xf32>) -> tensor<?x1x2xf32> {
      %window = linalg.generic {indexing_maps = [affine_map<(a, b, c) -> (b + c)>, affine_map<(a, b, c) -> (a, b, c)>], iterator_types = ["parallel", "parallel", "parallel"]}
          ins(%x : tensor<3xf32>) outs(%out : tensor<?x1x2xf32>) {
      ^bb0(%in: f32, %old: f32):
        linalg.yield %in : f32
      } -> tensor<?x1x2xf32>
      return %window : tensor<?x1x2xf32>
    })",
      {kNewest, "--chip=cpu", "--input=3xf32=1 2 3", "--input=2x1x2xf32=0"});
  EXPECT_EQ(report["verdict"], "wrong-result");
  EXPECT_EQ(report["blame"]["pass"],
            "iree-dispatch-creation-fold-unit-extent-dims");
}

TEST_F(Iree, TellsARefusalFromInvalidIr) {
  Json report = check(1, R"(
    func.func @main(%x: tensor<7xi32>) -> tensor<700xi32> {
      %empty = tensor.empty() : tensor<700xi32>
      %repeated = linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 7)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
          ins(%x : tensor<7xi32>) outs(%empty : tensor<700xi32>) {
      ^bb0(%in: i32, %out: i32):
        linalg.yield %in : i32
      } -> tensor<700xi32>
      return %repeated : tensor<700xi32>
    })",
                      {kNewest});
  EXPECT_EQ(report["verdict"], "compile-failure");
  EXPECT_THAT(text(report["blame"]["pass"]), HasSubstr("iree-"));
}

TEST_F(Iree, ReportsACrashOnAProgramThatOnlyIreeReads) {
  Json report = check(1, R"(
    util.func public @main(%x: tensor<3x128xi8>, %start: tensor<3xi8>) -> tensor<3xi8> {
      %sums = linalg.reduce { arith.addi } ins(%x : tensor<3x128xi8>) outs(%start : tensor<3xi8>) dimensions = [1]
      util.return %sums : tensor<3xi8>
    })",
                      {kNewest});
  EXPECT_EQ(report["verdict"], "crash");
  EXPECT_EQ(report["blame"]["stage"], "backend");
  EXPECT_THAT(text(report["message"]), HasSubstr("LLVM ERROR"));
  EXPECT_THAT(
      text(report["frames"]),
      testing::ContainsRegex("libIREECompiler.so.0x[0-9a-f]+ in llvm::"));
}

TEST_F(Iree, JudgesAStableHloProgram) {
  Json report = check(0, R"(
    func.func @model(%x: tensor<4xf32>) -> tensor<4xf32> {
      %square = stablehlo.multiply %x, %x : tensor<4xf32>
      return %square : tensor<4xf32>
    })",
                      {kNewest, "--chip=cpu", "--input=4xf32=1 2 3 4"});
  EXPECT_EQ(report["message"], "4 elements agreed in 1 run");
}

TEST_F(Iree, DoesNotHoldAFlushedDenormalAgainstTheCompiler) {
  Json report = check(3, R"(
    func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
      %product = arith.mulf %x, %y : tensor<2xf32>
      return %product : tensor<2xf32>
    })",
                      {kNewest, "--chip=cpu", "--input=2xf32=1e-40",
                       "--input=2xf32=1073741824"});
  EXPECT_THAT(text(report["message"]), HasSubstr("denormal"));
}

TEST_F(Iree, RefusesBadOptionsByName) {
  write("case.mlir", kHalfConvolution);
  auto refuses = [](StringRef iree, StringRef option, const char *cause) {
    expectRefusal({"check", "case.mlir", "--target=iree", iree, option}, cause);
  };
  refuses("--iree=.", "--chip=cpu", "pip install iree-base-compiler");
  refuses(kNewest, "--iree-flag=--iree-no-such-flag", "iree-no-such-flag");
  refuses(kOldest, "--iree-flag=--iree-opt-level=O3", "iree-opt-level");
  refuses(kNewest, "--iree-flag=--iree-rocm-target=gfx90a", "--chip");
  refuses(kNewest, "--iree-flag=--iree-input-demote-f64-to-f32",
          "changes what a program means");
}

TEST_F(Iree, ACampaignHasNoFaultOfOurs) {
  ToolRun result =
      run({"fuzz", "--target=iree", kNewest, "--device=emulator", "--runs=10",
           "--seed=1", "-j1", "--no-reduce", "--out=campaign", "--json"});
  Json statistics = Json::parse(result.output);
  EXPECT_GT(statistics["on_device"], 0);
  EXPECT_GT(statistics["cases"], statistics["runnable"]);
  EXPECT_EQ(statistics["verdicts"].value("tool-error", 0), 0);
}

TEST_F(Iree, ACampaignOfSinglePassesRunsOnlyIreesOwn) {
  for (const char *release : {kNewest, kOldest}) {
    std::filesystem::remove_all("single");
    Json statistics = Json::parse(
        run({"fuzz", "--target=iree", release, "--pipeline=passes", "--runs=40",
             "--seed=1", "-j1", "--no-reduce", "--out=single", "--json"})
            .output);
    EXPECT_EQ(statistics["verdicts"].value("tool-error", 0), 0);
    EXPECT_GT(statistics["tested"], 0);
    for (const auto &pass : statistics["passes"].items())
      EXPECT_THAT(pass.key(), testing::StartsWith("iree-"));
  }
}

TEST_F(Iree, GivesAPassAnOpThatTheReleaseSpellsInAnotherWay) {
  Json report = check(0, R"(
    func.func @main(%v: vector<4xi32>) -> vector<1xi32> {
      %0 = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4xi32> to vector<2xi32>
      %1 = vector.extract_strided_slice %0 {offsets = [1], sizes = [1], strides = [1]} : vector<2xi32> to vector<1xi32>
      return %1 : vector<1xi32>
    })",
                      {kNewest, "--passes=--canonicalize"});
  EXPECT_EQ(report["changed"], true);
}

TEST_F(Iree, AStridedOperandMayBeReadPastItsRowAndDiscarded) {
  check(0, R"(
    func.func @main(%a: tensor<2x3xf32>, %b: tensor<2x2xf32>, %c: tensor<2x2xf32>) -> tensor<2x2xf32> {
      %0 = linalg.generic {indexing_maps = [affine_map<(k, i, j) -> (k, j * 2)>, affine_map<(k, i, j) -> (k, i)>, affine_map<(k, i, j) -> (i, j)>],
                           iterator_types = ["reduction", "parallel", "parallel"]}
          ins(%a, %b : tensor<2x3xf32>, tensor<2x2xf32>) outs(%c : tensor<2x2xf32>) {
      ^bb0(%x: f32, %y: f32, %sum: f32):
        %product = arith.mulf %x, %y : f32
        %next = arith.addf %sum, %product : f32
        linalg.yield %next : f32
      } -> tensor<2x2xf32>
      return %0 : tensor<2x2xf32>
    })",
        {kNewest});
}

TEST_F(Iree, DoctorTestsEachBackEnd) {
  std::string listing = run({"doctor", kMiddle}).output;
  EXPECT_THAT(listing,
              testing::ContainsRegex(
                  "working +--target iree --chip gfx1100 +IREE 3.6.0"));
  EXPECT_THAT(listing, Not(HasSubstr("broken")));
}

} // namespace
} // namespace shapefuzz
