// Shows that the verdict rests on the machine code itself.

#include "core/tensor_text.h"
#include "fuzz/workers/case_runner.h"
#include "generator/generator.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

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
  for (Chip chip : {Chip::Gfx942, Chip::Gfx1100}) {
    CaseRunner runner = llvm::cantFail(CaseRunner::create(
        {TargetKind::Gpu, chip, DeviceChoice::Emulator, "basic"},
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

} // namespace
} // namespace shapefuzz
