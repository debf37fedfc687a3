// Shows that a verdict on the GPU target rests both on the machine code and on
// the meaning of the IR that it came from.

#include "check/case_runner.h"
#include "core/tensor_text.h"
#include "generator/generator.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

#include "targets/targets.h"
#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using namespace mlir;

/// The constant is too large to be inline, so it is the literal of one
/// instruction, and no other bytes of the code object spell it.
constexpr const char *kProgram = R"(
func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> {
  %key = arith.constant 0x5A6B7C1D : i32
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%x : tensor<4xi32>) {
  ^bb0(%v: i32):
    %mixed = arith.xori %v, %key : i32
    linalg.yield %mixed : i32
  } -> tensor<4xi32>
  return %r : tensor<4xi32>
})";
constexpr StringLiteral kLiteral = "\x1D\x7C\x6B\x5A";

struct FlipOneBit : PassWrapper<FlipOneBit, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FlipOneBit)
  StringRef getArgument() const override { return "flip-one-bit"; }
  void runOnOperation() override {
    gpu::BinaryOp binary = *getOperation().getOps<gpu::BinaryOp>().begin();
    auto object = cast<gpu::ObjectAttr>(binary.getObjects()[0]);
    std::string code = object.getObject().str();
    size_t at = code.find(kLiteral);
    if (at == std::string::npos)
      return signalPassFailure();
    code[at] ^= 1;
    Builder builder(binary);
    binary.setObjectsAttr(builder.getArrayAttr(gpu::ObjectAttr::get(
        object.getTarget(), object.getFormat(), builder.getStringAttr(code),
        object.getProperties(), object.getKernels())));
  }
};

TEST(CorruptedCode, IsAWrongResultThatOnlyTheDeviceShows) {
  PassRegistration<FlipOneBit>();
  for (Chip chip : {kGfx942, kGfx1100}) {
    CaseRunner runner = llvm::cantFail(CaseRunner::create(
        {&kGpuTarget, Backend{chip}, DeviceChoice::Emulator, "basic"},
        std::chrono::seconds(60)));
    Case tested{kProgram,
                "main",
                {{llvm::cantFail(parseTensor("4xi32=1 2 3 4", {}))}},
                drawSchedule(runner.space().pipelines.front(), 0)};
    Outcome sound = runner.check(tested);
    EXPECT_EQ(sound.judgement.verdict, Verdict::Pass)
        << sound.judgement.message;
    EXPECT_TRUE(sound.measurements.onDevice);

    tested.schedule.steps.push_back({"flip-one-bit"});
    Judgement corrupted = runner.check(tested).judgement;
    ASSERT_EQ(corrupted.verdict, Verdict::WrongResult) << corrupted.message;
    EXPECT_EQ(std::stoll(corrupted.difference->expected) ^
                  std::stoll(corrupted.difference->actual),
              1);
    EXPECT_TRUE(corrupted.emulatorOnly);
    EXPECT_EQ(corrupted.blame->stage, Stage::Backend);
    EXPECT_EQ(corrupted.blame->pass, std::nullopt);
    EXPECT_EQ(corrupted.blame->between->back(), "flip-one-bit");
  }
}

TEST(RaceWithinAWave, IsFoundThoughTheDeviceHidesIt) {
  constexpr const char *kMatmul = R"(
func.func @main(%a: tensor<8x12xi32>, %b: tensor<12x8xi32>, %c: tensor<8x8xi32>) -> tensor<8x8xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<8x12xi32>, tensor<12x8xi32>) outs(%c : tensor<8x8xi32>) -> tensor<8x8xi32>
  return %r : tensor<8x8xi32>
})";
  CaseRunner runner =
      llvm::cantFail(CaseRunner::create({.kind = &kGpuTarget,
                                         .device = DeviceChoice::Emulator,
                                         .pipeline = "tile-and-fuse",
                                         .faults = {"dropped-loop-barrier"}},
                                        std::chrono::seconds(60)));
  auto context = createContext();
  Program program = llvm::cantFail(parseProgram(kMatmul, *context));
  Case tested{kMatmul, "main",
              llvm::cantFail(makeInputs(
                  llvm::cantFail(findFunction(*program, "main")), 0))};
  // Every step, with its plainest options.
  PipelineSpace pipeline = runner.space().pipelines.front();
  for (StepSpace &step : pipeline.steps) {
    step.percent = 100;
    for (OptionSpace &option : step.drawn)
      option.values.resize(1);
  }
  tested.schedule = drawSchedule(pipeline, 0);
  Judgement judgement = runner.check(tested).judgement;
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult) << judgement.message;
  EXPECT_THAT(judgement.message, testing::HasSubstr("race"));
  EXPECT_EQ(judgement.blame->pass, "sf-map-to-gpu");
  EXPECT_EQ(judgement.plantedFault, "dropped-loop-barrier");
}

} // namespace
} // namespace shapefuzz
