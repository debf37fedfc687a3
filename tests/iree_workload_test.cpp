// Lowerings, narrow types, parameters and production sizes on IREE, through the
// command line.

#include "tests/iree_test.h"

namespace shapefuzz {
namespace {

using testing::HasSubstr;

class IreeWorkloads : public Iree {};

/// With f32 or i32 results, from zero.
std::string matmul(int64_t m, int64_t n, int64_t k, StringRef type,
                   StringRef attributes = "") {
  bool isFloat = !type.starts_with("i");
  return llvm::formatv(R"(
func.func @main(%a: tensor<{0}x{2}x{3}>, %b: tensor<{2}x{1}x{3}>) -> tensor<{0}x{1}x{4}> {{
  %zero = arith.constant {5} : {4}
  %e = tensor.empty() : tensor<{0}x{1}x{4}>
  %init = linalg.fill ins(%zero : {4}) outs(%e : tensor<{0}x{1}x{4}>) -> tensor<{0}x{1}x{4}>
  %r = linalg.matmul {6} ins(%a, %b : tensor<{0}x{2}x{3}>, tensor<{2}x{1}x{3}>) outs(%init : tensor<{0}x{1}x{4}>) -> tensor<{0}x{1}x{4}>
  return %r : tensor<{0}x{1}x{4}>
})",
                       m, n, k, type, isFloat ? "f32" : "i32",
                       isFloat ? "0.0" : "0", attributes);
}

bool hasStep(const Json &result, StringRef pass) {
  return llvm::any_of(result["steps"], [&](const Json &step) {
    return step["pass"] == pass.str() && step["judged"] == true;
  });
}

TEST_F(IreeWorkloads, ADirectLoadIntoSwizzledMemoryIsNoWrongResult) {
  Json result = check(0, R"(
func.func @main(%a: tensor<1x1x48xf16>, %b: tensor<1x33x48xf16>, %c: tensor<1x1x33xf32>) -> tensor<1x1x33xf32> {
  %r = linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (b, n, k)>, affine_map<(b, m, n, k) -> (b, m, n)>]
      ins(%a, %b : tensor<1x1x48xf16>, tensor<1x33x48xf16>) outs(%c : tensor<1x1x33xf32>) -> tensor<1x1x33xf32>
  return %r : tensor<1x1x33xf32>
})",
                      {kNewest, "--chip", "gfx950", "--every-pass"});
  for (StringRef pass :
       {"iree-codegen-amdgpu-lower-coalesced-dma-to-gather-lds",
        "iree-codegen-absorb-swizzle-hint-to-alloc"})
    EXPECT_TRUE(hasStep(result, pass)) << pass.str();
}

TEST_F(IreeWorkloads, EachChipRunsAProductThatIsFollowedToItsLastSnapshot) {
  for (Chip chip : kAllChips) {
    std::string name = toString(chip).str();
    Json result = check(0, matmul(64, 64, 128, "f16"),
                        {kNewest, "--chip", name, "--every-pass",
                         "--input=64x128xf16=2", "--input=128x64xf16=3"});
    EXPECT_EQ(result["device"], "shapefuzz emulator (" + name + ")");
    EXPECT_EQ(result["steps"].back()["judged"], true) << result["steps"].back();
  }
}

TEST_F(IreeWorkloads, AChipWithoutADeviceIsJudgedUpToLlvm) {
  write("case.mlir", matmul(32, 32, 32, "f16"));
  std::vector<StringRef> command = {"check", "case.mlir", "--target=iree",
                                    kNewest, "--chip",    ""};
  for (StringRef chip : {"sm_80", "gfx908", "gfx1250"}) {
    command.back() = chip;
    Json result = json(0, command);
    EXPECT_THAT(text(result["message"]),
                HasSubstr("only up to the conversion"));
    EXPECT_EQ(result["device"], "none");
  }
  command.back() = "z80";
  expectRefusal(command, "does not compile for z80");
  expectRefusal({"check", "case.mlir", "--chip=gfx950"},
                "--chip gfx950 needs --target iree");
}

TEST_F(IreeWorkloads, ALoweringSurvivesUnitDimsAndCollapsing) {
  constexpr StringRef kBatched = R"(
    func.func @main(%a: tensor<1x32x16xf16>, %b: tensor<1x16x32xf16>) -> tensor<1x32x32xf32> {
      %zero = arith.constant dense<0.0> : tensor<1x32x32xf32>
      %r = linalg.batch_matmul ins(%a, %b : tensor<1x32x16xf16>, tensor<1x16x32xf16>) outs(%zero : tensor<1x32x32xf32>) -> tensor<1x32x32xf32>
      return %r : tensor<1x32x32xf32>
    })";
  for (bool distributes : {false, true})
    EXPECT_EQ(
        hasStep(check(0, kBatched,
                      {kNewest, "--every-pass",
                       distributes ? "--lowering=pipeline=vector-distribute,"
                                     "subgroups-m=2,subgroup-order=3"
                                   : "--lowering=tiles-n=2"}),
                "iree-llvmgpu-vector-distribute"),
        distributes);
}

TEST_F(IreeWorkloads, AFindingKeepsItsLowering) {
  Json report = check(
      1, R"(
    func.func @main(%a: tensor<16x51xf16>, %b: tensor<51x32xf16>, %c: tensor<16x32xf32>) -> tensor<16x32xf32> {
      %r = linalg.matmul ins(%a, %b : tensor<16x51xf16>, tensor<51x32xf16>) outs(%c : tensor<16x32xf32>) -> tensor<16x32xf32>
      return %r : tensor<16x32xf32>
    })",
      {kNewest, "--chip=gfx1100",
       "--lowering=column-major=1,subgroups-n=2,prefetch=2,bank-conflicts=1",
       "--out=found"});
  ASSERT_EQ(report["blame"]["pass"],
            "iree-codegen-iree-comprehensive-bufferize");
  EXPECT_EQ(report["blame"]["needs_lowering"], true);
  EXPECT_THAT(read("found/tuning-spec.mlir"),
              HasSubstr("padding = [16, 32, 16]"));
  EXPECT_THAT(text(report["compile_command"]),
              testing::EndsWith("=tuning-spec.mlir"));
  EXPECT_EQ(execute({"found/reproduce.sh"}).status, 1);
  ASSERT_EQ(run({"keep", "found", "--out=.", "--name=kept"}).status, 0);
  EXPECT_THAT(read("kept.mlir"),
              HasSubstr("// lowering: column-major=1,subgroups-n=2,"));
  EXPECT_THAT(run({"replay", "kept.mlir", kNewest}).output,
              HasSubstr("still fails"));
}

TEST_F(IreeWorkloads, RefusesALoweringThatItCannotMake) {
  write("a.mlir", matmul(16, 16, 16, "f16"));
  expectRefusal(
      {"check", "a.mlir", "--target=iree", kNewest, "--lowering=tile=2"},
      "no knob 'tile'");
  expectRefusal(
      {"check", "a.mlir", "--target=iree", kNewest, "--lowering=prefetch=9"},
      "one of 0, 2, 3");
  expectRefusal(
      {"check", "a.mlir", "--target=iree", kMiddle, "--lowering=plain"},
      "3.11");
  expectRefusal({"check", "a.mlir", "--lowering=plain"}, "--target iree");
}

TEST_F(IreeWorkloads, JudgesSmallFloatsAndPackedIntegers) {
  EXPECT_TRUE(hasStep(
      check(0, matmul(16, 16, 32, "f8E4M3FNUZ"), {kNewest, "--every-pass"}),
      "iree-codegen-gpu-pack-to-intrinsics"));
  Json packed = check(0, R"(
    func.func @main(%x: tensor<64xi4>) -> (tensor<64xi32>, tensor<64xi4>) {
      %wide = arith.extsi %x : tensor<64xi4> to tensor<64xi32>
      %twice = arith.addi %x, %x : tensor<64xi4>
      return %wide, %twice : tensor<64xi32>, tensor<64xi4>
    })",
                      {kNewest, "--every-pass"});
  EXPECT_TRUE(hasStep(packed, "iree-codegen-generic-vectorization"));
}

TEST_F(IreeWorkloads, AMicrokernelTakesBf16StoredAsIntegers) {
  EXPECT_TRUE(
      hasStep(check(0, matmul(16, 16, 8, "bf16"),
                    {kNewest, "--chip=cpu",
                     "--iree-flag=--iree-dispatch-creation-data-tiling=true",
                     "--every-pass"}),
              "iree-codegen-convert-unsupported-float-to-int-buffers"));
}

TEST_F(IreeWorkloads, ParametersAreMadeUpOrComeFromAnArchive) {
  // It is only defined if the parameter is not zero, as the archive has it.
  constexpr StringRef kProgram = R"(
    util.global private @w = #stream.parameter.named<"model"::"w"> : tensor<64xi32>
    util.func public @main(%x: tensor<64xi32>) -> tensor<64xi32> {
      %w = util.global.load @w : tensor<64xi32>
      %y = arith.OP %x, %w : tensor<64xi32>
      util.return %y : tensor<64xi32>
    })";
  auto with = [&](StringRef op) {
    return llvm::join(llvm::split(kProgram, "OP"), op);
  };
  EXPECT_TRUE(hasStep(check(0, with("muli"), {kNewest, "--every-pass"}),
                      "iree-codegen-generic-vectorization"));
  EXPECT_EQ(check(3, with("divui"), {kNewest})["verdict"], "undefined-input");
  std::string header =
      R"({"w":{"dtype":"I32","shape":[64],"data_offsets":[0,256]}})";
  write("my weights.safetensors", static_cast<char>(header.size()) +
                                      std::string(7, 0) + header +
                                      std::string(256, 1));
  EXPECT_EQ(
      check(0, with("divui"),
            {kNewest, "--parameters=model=my weights.safetensors"})["verdict"],
      "pass");
  expectRefusal({"check", "case.mlir", "--target=iree", kNewest,
                 "--parameters=other=my weights.safetensors"},
                "model::w");
}

TEST_F(IreeWorkloads, SamplesTheWorkgroupsOfALargeKernel) {
  Json right = check(0, matmul(32768, 65600, 32, "i8"), {kNewest});
  EXPECT_THAT(right["sampled"].get<double>(),
              testing::AllOf(testing::Gt(0), testing::Lt(0.001)));
  Json wrong = check(
      1,
      matmul(8192, 8192, 32, "i8", "{cast = #linalg.type_fn<cast_unsigned>}"),
      {kNewest});
  EXPECT_EQ(wrong["verdict"], "wrong-result");
  EXPECT_THAT(text(wrong["blame"]["codegen"]["dispatch"]),
              HasSubstr("dispatch_0"));
}

TEST_F(IreeWorkloads, HoldsALaunchToTheChipsLimits) {
  Json report = check(1, R"(
    func.func @main(%x: tensor<65536x64xf16>, %w: tensor<32771x64xf16>, %init: tensor<65536x32771xf16>) -> tensor<65536x32771xf16> {
      %r = linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
          iterator_types = ["parallel", "parallel", "reduction"]} ins(%x, %w : tensor<65536x64xf16>, tensor<32771x64xf16>) outs(%init : tensor<65536x32771xf16>) {
      ^bb0(%a: f16, %b: f16, %sum: f16):
        %d = arith.subf %a, %b : f16
        %s = arith.addf %sum, %d : f16
        linalg.yield %s : f16
      } -> tensor<65536x32771xf16>
      return %r : tensor<65536x32771xf16>
    })",
                      {kMiddle});
  EXPECT_THAT(text(report["message"]), HasSubstr("cannot be launched"));
}

TEST_F(IreeWorkloads, FindsARaceInWhatItCannotInterpret) {
  // The interpreter has no integers of 128 bits.
  EXPECT_EQ(check(3, R"(
    func.func @main(%x: tensor<4xi64>) -> tensor<4xi64> {
      %wide = arith.extsi %x : tensor<4xi64> to tensor<4xi128>
      %square = arith.muli %wide, %wide : tensor<4xi128>
      %low = arith.trunci %square : tensor<4xi128> to tensor<4xi64>
      return %low : tensor<4xi64>
    })",
                  {kNewest})["verdict"],
            "unsupported");
  EXPECT_EQ(check(1, R"(
    func.func @main(%x: tensor<3x10xf32>, %best: tensor<3x2xf32>, %at: tensor<3x2xi32>) -> (tensor<3x2xf32>, tensor<3x2xi32>) {
      %r:2 = iree_linalg_ext.topk dimension(1) ins(%x : tensor<3x10xf32>) outs(%best, %at : tensor<3x2xf32>, tensor<3x2xi32>) {
      ^bb0(%new: f32, %old: f32):
        %wide = arith.fptosi %new : f32 to i128
        %narrow = arith.trunci %wide : i128 to i32
        %whole = arith.sitofp %narrow : i32 to f32
        %better = arith.cmpf ogt, %whole, %old : f32
        iree_linalg_ext.yield %better : i1
      } -> tensor<3x2xf32>, tensor<3x2xi32>
      return %r#0, %r#1 : tensor<3x2xf32>, tensor<3x2xi32>
    })",
                  {kNewest})["verdict"],
            "race");
}

TEST_F(IreeWorkloads, EveryReleaseReadsTheOrderingOps) {
  for (const char *release : {kOldest, kMiddle, kNewest}) {
    Json drawn = json(0, {"gen", "--target=iree", release,
                          "--pipeline=ordering", "--seed=1", "--count=10"});
    for (const Json &program : drawn["programs"]) {
      write("case.mlir", text(program["text"]));
      ToolRun checked = run({"check", "case.mlir", "--target=iree", release,
                             "--pipeline=dispatches"});
      EXPECT_LE(checked.status, 1) << checked.output << checked.errors;
    }
  }
}

} // namespace
} // namespace shapefuzz
