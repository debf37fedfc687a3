// Plants bugs in passes that exist only here, and expects each to be caught and
// blamed, through real workers.

#include "check/case_runner.h"
#include "check/disputes.h"
#include "check/reference.h"
#include "core/tensor_text.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#include "targets/targets.h"
#include "llvm/Support/MemAlloc.h"
#include <csignal>
#include <gmock/gmock.h>
#include <sys/resource.h>

namespace shapefuzz {
namespace {

using namespace mlir;
using testing::HasSubstr;

struct ScriptedPass : PassWrapper<ScriptedPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ScriptedPass)
  using Body = LogicalResult (*)(Operation *);
  ScriptedPass(StringRef name, Body body) : name(name), body(body) {}
  StringRef getArgument() const override { return name; }
  void runOnOperation() override {
    if (failed(body(getOperation())))
      signalPassFailure();
  }
  StringRef name;
  Body body;
};

struct AddBecomesSub : OpRewritePattern<arith::AddIOp> {
  using Base::Base;
  LogicalResult matchAndRewrite(arith::AddIOp op,
                                PatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<arith::SubIOp>(op, op.getLhs(), op.getRhs());
    return success();
  }
};

struct DropsOverflowFlags : OpRewritePattern<arith::MulIOp> {
  using Base::Base;
  LogicalResult matchAndRewrite(arith::MulIOp op,
                                PatternRewriter &rewriter) const override {
    if (op.getOverflowFlags() == arith::IntegerOverflowFlags::none)
      return failure();
    rewriter.replaceOpWithNewOp<arith::MulIOp>(op, op.getLhs(), op.getRhs());
    return success();
  }
};

struct Dies : OpRewritePattern<arith::AddIOp> {
  using Base::Base;
  LogicalResult matchAndRewrite(arith::AddIOp,
                                PatternRewriter &) const override {
    return success(raise(SIGSEGV));
  }
};

struct DiesOnBrokenTypes : OpRewritePattern<arith::AddIOp> {
  using Base::Base;
  LogicalResult matchAndRewrite(arith::AddIOp op,
                                PatternRewriter &) const override {
    return success(op.getType().isIndex() && raise(SIGSEGV));
  }
};

struct BreaksTypes : OpRewritePattern<arith::AddIOp> {
  using Base::Base;
  LogicalResult matchAndRewrite(arith::AddIOp op,
                                PatternRewriter &rewriter) const override {
    if (op.getType().isIndex())
      return failure();
    op.getResult().setType(rewriter.getIndexType());
    return success();
  }
};

template <typename... Patterns>
LogicalResult applyPatterns(Operation *root) {
  RewritePatternSet patterns(root->getContext());
  patterns.add<Patterns...>(root->getContext());
  return applyPatternsGreedily(root, std::move(patterns));
}

LogicalResult breakTypes(Operation *root) {
  root->walk([](arith::AddIOp op) {
    op.getResult().setType(IndexType::get(op.getContext()));
  });
  return success();
}

template <typename Victim>
LogicalResult breakThenDie(Operation *root) {
  (void)applyPatterns<BreaksTypes>(root);
  return applyPatterns<Victim>(root);
}

struct BreaksProducts : OpRewritePattern<arith::MulIOp> {
  using Base::Base;
  LogicalResult matchAndRewrite(arith::MulIOp op,
                                PatternRewriter &rewriter) const override {
    if (op->hasAttr("gpu.container_module"))
      return failure();
    // Only a module may have this attribute.
    op->setAttr("gpu.container_module", rewriter.getUnitAttr());
    return success();
  }
};

bool productsAreBroken(Operation *root) {
  bool broken = false;
  root->walk(
      [&](arith::MulIOp op) { broken |= op->hasAttr("gpu.container_module"); });
  return broken;
}

void mendProducts(Operation *root) {
  root->walk([](arith::MulIOp op) { op->removeAttr("gpu.container_module"); });
}

LogicalResult breakMendAndBreak(Operation *root) {
  (void)applyPatterns<BreaksProducts>(root);
  (void)applyPatterns<DropsOverflowFlags, BreaksProducts>(root);
  mendProducts(root);
  return applyPatterns<BreaksTypes>(root);
}

LogicalResult breakTwiceAndMend(Operation *root) {
  (void)applyPatterns<BreaksProducts>(root);
  mendProducts(root);
  return breakTypes(root);
}

LogicalResult breakAndSpread(Operation *root) {
  (void)applyPatterns<BreaksProducts>(root);
  if (productsAreBroken(root))
    (void)breakTypes(root);
  mendProducts(root);
  return success();
}

bool sumIsGone(Operation *root) {
  return !root->walk([](arith::AddIOp) { return WalkResult::interrupt(); })
              .wasInterrupted();
}

template <bool MendsAnyway>
LogicalResult breakThenMiscompile(Operation *root) {
  (void)applyPatterns<BreaksProducts>(root);
  if (!productsAreBroken(root))
    return success();
  (void)applyPatterns<AddBecomesSub>(root);
  if (sumIsGone(root) || MendsAnyway)
    mendProducts(root);
  return success();
}

template <bool BreaksAnyway>
LogicalResult miscompileThenBreak(Operation *root) {
  (void)applyPatterns<AddBecomesSub>(root);
  if (!sumIsGone(root) && !BreaksAnyway)
    return success();
  return applyPatterns<BreaksProducts>(root);
}

LogicalResult breakHideAndReveal(Operation *root) {
  (void)applyPatterns<BreaksProducts>(root);
  if (!productsAreBroken(root))
    return success();
  mendProducts(root);
  return applyPatterns<BreaksTypes>(root);
}

LogicalResult dieEitherWay(Operation *root) {
  (void)applyPatterns<Dies>(root);
  return success(raise(SIGSEGV));
}

/// Survives only under an action handler, which a trial has and a worker lacks.
LogicalResult breakAndKillWorker(Operation *root) {
  if (!root->getContext()->hasActionHandler())
    return success(raise(SIGSEGV));
  return breakTypes(root);
}

/// Writes through a constant's attribute, which every copy of the program
/// shares, as a pass does that takes an attribute for a value.
LogicalResult corruptContext(Operation *root) {
  root->walk([](arith::ConstantOp op) {
    auto *words = const_cast<const void **>(
        static_cast<const void *const *>(op.getValue().getAsOpaquePointer()));
    std::replace(words, words + 2, op.getType().getAsOpaquePointer(),
                 IndexType::get(op.getContext()).getAsOpaquePointer());
  });
  return success();
}

LogicalResult spin(Operation * /*root*/) {
  for (volatile bool forever = true; forever;) {
  }
  return success();
}

LogicalResult breakOrSpin(Operation *root) {
  (void)applyPatterns<BreaksProducts>(root);
  if (!productsAreBroken(root))
    return spin(root);
  mendProducts(root);
  return applyPatterns<BreaksTypes>(root);
}

LogicalResult ruinAndDecline(Operation *root) {
  (void)applyPatterns<AddBecomesSub>(root);
  return root->emitError("not for me");
}

LogicalResult divideByZero(Operation *root) {
  root->walk([](arith::AddIOp op) {
    OpBuilder builder(op);
    Value zero =
        arith::SubIOp::create(builder, op.getLoc(), op.getRhs(), op.getRhs());
    op.setOperand(
        0, arith::DivSIOp::create(builder, op.getLoc(), op.getLhs(), zero));
  });
  return success();
}

template <size_t Gibibytes>
LogicalResult reserve(Operation * /*root*/) {
  void *volatile block = llvm::safe_malloc(Gibibytes << 30);
  free(block);
  return success();
}

constexpr const char *kSum = R"(
func.func @main(%a: i32, %b: i32) -> i32 {
  %product = arith.muli %a, %b overflow<nsw> : i32
  %sum = arith.addi %product, %b : i32
  return %sum : i32
})";

class Checker : public testing::Test {
protected:
  static void SetUpTestSuite() {
    const std::pair<StringRef, ScriptedPass::Body> passes[] = {
        {"miscompile", applyPatterns<DropsOverflowFlags, AddBecomesSub>},
        {"die", applyPatterns<Dies>},
        {"break-types", breakTypes},
        {"spin", spin},
        {"reserve-3", reserve<3>},
        {"reserve-7", reserve<7>},
        {"break-or-spin", breakOrSpin},
        {"corrupt-context", corruptContext},
        {"break-then-die", breakThenDie<DiesOnBrokenTypes>},
        {"break-and-die-anyway", breakThenDie<Dies>},
        {"break-mend-and-break", breakMendAndBreak},
        {"break-twice-and-mend", breakTwiceAndMend},
        {"break-and-spread", breakAndSpread},
        {"break-then-miscompile", breakThenMiscompile<false>},
        {"miscompile-while-broken", breakThenMiscompile<true>},
        {"miscompile-then-break", miscompileThenBreak<false>},
        {"miscompile-and-break", miscompileThenBreak<true>},
        {"break-hide-and-reveal", breakHideAndReveal},
        {"die-either-way", dieEitherWay},
        {"break-and-kill-worker", breakAndKillWorker},
        {"decline", ruinAndDecline},
        {"divide-by-zero", divideByZero}};
    for (auto [name, body] : passes)
      registerPass([=] { return std::make_unique<ScriptedPass>(name, body); });
  }

  static Judgement check(const std::string &program, StringRef passes,
                         ArrayRef<const char *> inputs = {"3", "5"},
                         const TargetKind *kind = &kTransformsTarget) {
    Case tested{program, "main", {{}}, llvm::cantFail(Schedule::parse(passes))};
    for (const char *input : inputs)
      tested.runs.front().push_back(llvm::cantFail(parseTensor(input, {})));
    auto limit = std::chrono::seconds(passes.contains("spin") ? 1 : 60);
    return llvm::cantFail(
               CaseRunner::create(
                   {.kind = kind, .device = DeviceChoice::Emulator}, limit))
        .check(tested)
        .judgement;
  }
};

TEST_F(Checker, BlamesTheFirstWrongPassAndItsPattern) {
  Judgement judgement = check(kSum, "--cse --miscompile --canonicalize");
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult);
  EXPECT_EQ(judgement.blame->pass, "miscompile");
  EXPECT_EQ(judgement.blame->pattern, "shapefuzz::AddBecomesSub");
  EXPECT_EQ(judgement.difference->expected, "20");
  EXPECT_EQ(judgement.difference->actual, "10");
  EXPECT_THAT(judgement.before, HasSubstr("arith.addi"));
  EXPECT_THAT(judgement.after, HasSubstr("arith.subi"));
}

TEST_F(Checker, TheProverSeesWhatTheInputsHide) {
  Judgement judgement = check(kSum, "--miscompile", {"3", "0"});
  ASSERT_EQ(judgement.verdict, Verdict::IndexMismatch);
  EXPECT_EQ(judgement.blame->pattern, "shapefuzz::AddBecomesSub");
  EXPECT_NE(judgement.inputs->back().elements.front(), 0U);
}

TEST_F(Checker, ACrashNamesThePassAndThePattern) {
  Judgement judgement = check(kSum, "--cse --die");
  ASSERT_EQ(judgement.verdict, Verdict::Crash);
  EXPECT_EQ(judgement.message, "Segmentation fault");
  EXPECT_EQ(judgement.blame->pass, "die");
  EXPECT_EQ(judgement.blame->pattern, "shapefuzz::Dies");
  EXPECT_THAT(judgement.frames,
              testing::Contains(HasSubstr("PatternApplicator")));
  EXPECT_THAT(judgement.before, HasSubstr("arith.addi"));
}

TEST_F(Checker, RunningOutOfMemoryIsACrashOnlyUnderTheWorkersOwnLimit) {
  if (LLVM_ADDRESS_SANITIZER_BUILD)
    GTEST_SKIP() << "a sanitized worker has no limit on memory";
  EXPECT_EQ(check(kSum, "--reserve-3").verdict, Verdict::Pass);
  EXPECT_EQ(check(kSum, "--reserve-7").verdict, Verdict::Crash);
  rlimit usual = {};
  getrlimit(RLIMIT_AS, &usual);
  rlimit tight = {rlim_t{3} << 30, usual.rlim_max};
  setrlimit(RLIMIT_AS, &tight);
  Judgement starved = check(kSum, "--reserve-3");
  Judgement died = check(kSum, "--die");
  setrlimit(RLIMIT_AS, &usual);
  EXPECT_EQ(starved.verdict, Verdict::ToolError);
  EXPECT_THAT(starved.message, HasSubstr("3072 MiB"));
  EXPECT_EQ(died.verdict, Verdict::Crash);
}

// MLIR declares both ops free to speculate, whatever their sizes.
TEST_F(Checker, AnOpThatIsHoistedOutOfALoopWithoutTripsDoesNoHarm) {
  for (const char *invariant :
       {"tensor.cast %a : tensor<?xi32> to tensor<2xi32>",
        "linalg.copy ins(%a : tensor<?xi32>) outs(%b : tensor<2xi32>) -> "
        "tensor<2xi32>"}) {
    Judgement judgement = check(llvm::formatv(R"(
func.func @main(%a: tensor<?xi32>, %b: tensor<2xi32>, %n: index) -> tensor<2xi32> {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %b) -> tensor<2xi32> {{
    %v = {0}
    %w = arith.muli %v, %v : tensor<2xi32>
    %next = arith.addi %sum, %w : tensor<2xi32>
    scf.yield %next : tensor<2xi32>
  }
  return %r : tensor<2xi32>
})",
                                              invariant),
                                "--loop-invariant-code-motion",
                                {"3xi32=1", "2xi32=1 2", "index=0"});
    EXPECT_EQ(judgement.verdict, Verdict::Pass) << judgement.message;
    EXPECT_THAT(judgement.message, HasSubstr("agreed"));
  }
}

TEST_F(Checker, ACrashOnBrokenIrBlamesThePatternThatBrokeIt) {
  Judgement judgement = check(kSum, "--break-then-die");
  ASSERT_EQ(judgement.verdict, Verdict::Crash);
  EXPECT_EQ(judgement.blame->pattern, "shapefuzz::BreaksTypes");
}

TEST_F(Checker, APatternThatACrashDoesNotNeedIsNotBlamed) {
  EXPECT_EQ(check(kSum, "--break-and-die-anyway").blame->pattern,
            "shapefuzz::Dies");
  Judgement judgement = check(kSum, "--die-either-way");
  ASSERT_EQ(judgement.verdict, Verdict::Crash);
  EXPECT_EQ(judgement.blame->pass, "die-either-way");
  EXPECT_EQ(judgement.blame->pattern, std::nullopt);
}

TEST_F(Checker, InvalidIrThatKillsTheWorkerCanBeReplayed) {
  Judgement judgement = check(kSum, "--break-and-kill-worker");
  EXPECT_EQ(judgement.verdict, Verdict::InvalidIr);
  EXPECT_THAT(judgement.before, HasSubstr("arith.addi"));
  EXPECT_THAT(judgement.passCommand, testing::Not(testing::IsEmpty()));
}

TEST_F(Checker, AFailureOfTheCompilerKeepsTheInputs) {
  for (const char *pass : {"--die", "--break-types"}) {
    Judgement judgement = check(kSum, pass);
    ASSERT_TRUE(judgement.inputs) << pass;
    EXPECT_EQ(judgement.inputs->back().elements.front(), 5U);
  }
}

TEST_F(Checker, NestsAFunctionPassAsMlirOptDoes) {
  EXPECT_EQ(check(kSum, "--affine-loop-coalescing").verdict, Verdict::Pass);
}

TEST(Arenas, StartZeroedWhateverWasFreedBefore) {
  constexpr size_t kSize = 4096;
  for (int round = 0; round < 8; ++round) {
    auto *arena =
        static_cast<volatile char *>(llvm::allocate_buffer(kSize, 16));
    EXPECT_EQ(std::count(arena, arena + kSize, 0), kSize);
    std::fill_n(arena, kSize, 1);
    llvm::deallocate_buffer(const_cast<char *>(arena), kSize, 16);
  }
}

TEST_F(Checker, APassThatCorruptsMemoryDoesNotSpoilTheEvidence) {
  Judgement judgement = check("func.func @main() -> i32 { %c = arith.constant "
                              "77 : i32\n return %c : i32 }",
                              "--corrupt-context", {});
  ASSERT_EQ(judgement.verdict, Verdict::InvalidIr);
  EXPECT_THAT(judgement.before, HasSubstr("arith.constant 77 : i32"));
  EXPECT_THAT(judgement.after, HasSubstr("77 : index"));
}

TEST_F(Checker, ScreeningAPipelineMissesNoCorruptionByAnIdlePass) {
  std::unique_ptr<MLIRContext> context = createContext();
  for (const char *passes :
       {"--corrupt-context --cse", "--cse --corrupt-context"}) {
    Case tested{"func.func @main() -> i32 { %c = arith.constant 77 : i32\n "
                "return %c : i32 }",
                "main",
                {{}},
                llvm::cantFail(Schedule::parse(passes))};
    tested.schedule.pipeline = "basic";
    auto screen = [&](const Workbench &bench, StringRef) {
      return toString(checkCase(bench, tested,
                                {.assignBlame = false, .givesFeedback = true})
                          .judgement.verdict)
          .str();
    };
    EXPECT_EQ(llvm::cantFail(Worker({.kind = &kTransformsTarget}, *context,
                                    std::chrono::seconds(60),
                                    /*limitsMemory=*/true, screen)
                                 .ask()),
              "invalid-ir");
  }
}

TEST_F(Checker, AnEndlessPassIsAHang) {
  Judgement judgement = check(kSum, "--spin");
  ASSERT_EQ(judgement.verdict, Verdict::Hang);
  EXPECT_EQ(judgement.blame->pass, "spin");
}

TEST_F(Checker, InvalidIrIsKeptAndNoPatternIsMadeUp) {
  Judgement judgement = check(kSum, "--break-types --canonicalize");
  ASSERT_EQ(judgement.verdict, Verdict::InvalidIr);
  EXPECT_EQ(judgement.blame->pass, "break-types");
  EXPECT_EQ(judgement.blame->pattern, std::nullopt);
  EXPECT_THAT(judgement.after, HasSubstr("-> index"));
}

TEST_F(Checker, APatternIsNotBlamedForInvalidIrThatWasMended) {
  EXPECT_EQ(check(kSum, "--break-mend-and-break").blame->pattern,
            "shapefuzz::BreaksTypes");
  Judgement judgement = check(kSum, "--break-twice-and-mend");
  ASSERT_EQ(judgement.verdict, Verdict::InvalidIr);
  EXPECT_EQ(judgement.blame->pattern, std::nullopt);
}

TEST_F(Checker, APatternIsBlamedForWhatFollowsFromItsInvalidIr) {
  for (auto [pass, verdict] :
       {std::pair{"--break-and-spread", Verdict::InvalidIr},
        {"--break-hide-and-reveal", Verdict::InvalidIr},
        {"--break-then-miscompile", Verdict::WrongResult}}) {
    Judgement judgement = check(kSum, pass);
    ASSERT_EQ(judgement.verdict, verdict);
    EXPECT_EQ(judgement.blame->pattern, "shapefuzz::BreaksProducts") << pass;
  }
}

TEST_F(Checker, NeitherOfTwoNeededPatternsIsBlamedWhileTheIrIsInvalid) {
  Judgement judgement = check(kSum, "--miscompile-while-broken");
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult);
  EXPECT_EQ(judgement.blame->pass, "miscompile-while-broken");
  EXPECT_EQ(judgement.blame->pattern, std::nullopt);
}

TEST_F(Checker, APatternIsNotBlamedForBreakingAWrongProgram) {
  Judgement judgement = check(kSum, "--miscompile-then-break");
  ASSERT_EQ(judgement.verdict, Verdict::InvalidIr);
  EXPECT_EQ(judgement.blame->pattern, "shapefuzz::AddBecomesSub");
}

TEST_F(Checker, InvalidIrIsNotBlamedOnAMiscompileThatItDoesNotNeed) {
  Judgement judgement = check(kSum, "--miscompile-and-break");
  ASSERT_EQ(judgement.verdict, Verdict::InvalidIr);
  EXPECT_EQ(judgement.blame->pattern, "shapefuzz::BreaksProducts");
}

TEST_F(Checker, BlameOutlivesAPassThatHangsWithoutAPattern) {
  EXPECT_EQ(check(kSum, "--break-or-spin").blame->pattern,
            "shapefuzz::BreaksTypes");
}

TEST_F(Checker, ATransformMayDeclineButAWholeCompilerMayNot) {
  Judgement judgement = check(kSum, "--decline --canonicalize");
  EXPECT_EQ(judgement.verdict, Verdict::Pass);
  EXPECT_THAT(judgement.declined,
              testing::ElementsAre(HasSubstr("not for me")));
  EXPECT_EQ(check(kSum, "--decline", {"3", "5"}, &kGpuTarget).verdict,
            Verdict::CompileFailure);
}

TEST_F(Checker, UndefinedBehaviourIsTheFaultOfWhoeverBroughtItIn) {
  Judgement judgement = check(kSum, "--divide-by-zero");
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult);
  EXPECT_EQ(check(judgement.after, "--miscompile").verdict,
            Verdict::UndefinedInput);
  // The product overflows, so the only result is poison.
  EXPECT_EQ(check(kSum, "--miscompile", {"2000000000", "5"}).verdict,
            Verdict::UndefinedInput);
}

TEST_F(Checker, TheProverTakesABadBasisAsUndefinedEvenUnderPoison) {
  Judgement judgement =
      check(R"(
func.func @main(%x: index, %n: index) -> (index, index) {
  %line = affine.linearize_index disjoint [%x, %x] by (8, 6) : index
  %r:2 = affine.delinearize_index %line into (9, %n) : index, index
  return %x, %r#1 : index, index
})",
            "--affine-expand-index-ops", {"index=1", "index=2"});
  EXPECT_EQ(judgement.verdict, Verdict::Pass) << judgement.message;
}

TEST_F(Checker, AnEmptyOperandExcusesNoOtherSizeInTheOriginal) {
  const char *copy = R"(
func.func @main(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.copy ins(%x : tensor<?xi32>) outs(%y : tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
})";
  EXPECT_EQ(check(copy, "--canonicalize", {"0xi32=", "2xi32=1"}).verdict,
            Verdict::UndefinedInput);
}

TEST_F(Checker, AnOriginalMayNotUnpackMoreTilesThanItNeeds) {
  const char *unpack = R"(
func.func @main(%x: tensor<?xi32>, %y: tensor<2xi32>) -> tensor<2xi32> {
  %r = linalg.unpack %x inner_dims_pos = [] inner_tiles = [] into %y : tensor<?xi32> -> tensor<2xi32>
  return %r : tensor<2xi32>
})";
  EXPECT_EQ(check(unpack, "--cse", {"2xi32=1", "2xi32=0"}).verdict,
            Verdict::Pass);
  EXPECT_EQ(check(unpack, "--cse", {"3xi32=1", "2xi32=0"}).verdict,
            Verdict::UndefinedInput);
}

TEST_F(Checker, APackOutsideAPatternsAssumptionIsLeftAlone) {
  Judgement judgement =
      check(R"(
func.func @main(%x: tensor<2x3x4xi32>, %init: tensor<1x2x3x4xi32>) -> tensor<1x2x3x4xi32> {
  %r = linalg.pack %x outer_dims_perm = [2, 0, 1] inner_dims_pos = [2] inner_tiles = [4] into %init : tensor<2x3x4xi32> -> tensor<1x2x3x4xi32>
  return %r : tensor<1x2x3x4xi32>
})",
            "--sf-decompose-unit-pack", {"2x3x4xi32=1", "1x2x3x4xi32=0"});
  EXPECT_EQ(judgement.message, "no pass changed the program");
}

TEST_F(Checker, NewUndefinedBehaviourShowsWhereNoResultCanBeJudged) {
  const char *program = R"(
func.func @main(%a: i32, %x: f32) -> i32 {
  %product = arith.muli %a, %a : i32
  %root = math.sqrt %x : f32
  %square = arith.mulf %root, %root : f32
  %r = arith.fptosi %square : f32 to i32
  %sum = arith.addi %r, %product : i32
  return %sum : i32
})";
  Judgement judgement =
      check(program, "--divide-by-zero --break-types", {"3", "f32=2"});
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult) << judgement.message;
  EXPECT_EQ(judgement.blame->pass, "divide-by-zero");
}

TEST_F(Checker, ACrashOnIrThatLaterVerifiersRefuseIsDisputed) {
  auto disputeWith = [](const char *size) {
    return check(llvm::formatv(R"(
func.func @main(%a: i32, %t: tensor<?xi32>) -> (i32, tensor<?x2xi32>) {{
  %c1 = arith.constant 1 : index
  %sum = arith.addi %a, %a : i32
  %r = tensor.expand_shape %t [[0, 1]] output_shape [{0}, 2] : tensor<?xi32> into tensor<?x2xi32>
  return %sum, %r : i32, tensor<?x2xi32>
})",
                               size),
                 "--die", {"3", "2xi32=1 2"})
        .dispute;
  };
  EXPECT_EQ(disputeWith("%c1"), std::nullopt);
  EXPECT_THAT(disputeWith("1"), testing::Optional(HasSubstr("output_shape")));
}

TEST_F(Checker, ACrashOnAMapThatDividesByZeroIsDisputed) {
  auto disputeWith = [](int divisor) {
    return check(llvm::formatv(R"(
func.func @main(%a: i32, %m: memref<4xi32>) -> i32 {{
  affine.for %i = 0 to 0 {{
    affine.store %a, %m[%i floordiv {0}] : memref<4xi32>
  }
  %sum = arith.addi %a, %a : i32
  return %sum : i32
})",
                               divisor),
                 "--die", {"3", "4xi32=0"})
        .dispute;
  };
  EXPECT_EQ(disputeWith(2), std::nullopt);
  EXPECT_THAT(disputeWith(0), testing::Optional(HasSubstr("not positive")));
}

TEST_F(Checker, ALaunchOfNegativeSizeIsDisputed) {
  auto upTo = [](const char *bound) {
    return check(R"(
func.func @main(%n: index, %m: memref<4xindex>) {
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c1) to (%n) step (%c1) {
    memref.store %i, %m[%i] : memref<4xindex>
  }
  return
})",
                 "builtin.module(func.func(gpu-map-parallel-loops),"
                 "convert-parallel-loops-to-gpu)",
                 {bound, "4xindex=0"});
  };
  EXPECT_EQ(upTo("index=1").verdict, Verdict::Pass);
  Judgement judgement = upTo("index=0");
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult) << judgement.message;
  EXPECT_EQ(judgement.blame->pass, "convert-parallel-loops-to-gpu");
  EXPECT_THAT(judgement.dispute, testing::Optional(HasSubstr("negative size")));
}

TEST_F(Checker, AProgramWithoutADefinedElementCanStillBreakAPass) {
  auto verdictOf = [](const char *passes) {
    return check(R"(
func.func @main(%n: index) -> tensor<?xi32> {
  %e = bufferization.alloc_tensor() : tensor<i32>
  %r = tensor.expand_shape %e [] output_shape [%n] : tensor<i32> into tensor<?xi32>
  return %r : tensor<?xi32>
})",
                 passes, {"index=1"})
        .verdict;
  };
  EXPECT_EQ(verdictOf("--cse"), Verdict::UndefinedInput);
  EXPECT_EQ(verdictOf("--one-shot-bufferize"), Verdict::InvalidIr);
}

TEST_F(Checker, AStoreThatRunsIntoTheNextRowIsDisputed) {
  Judgement judgement =
      check(R"(
func.func @main(%m: memref<2x1xi32>, %v: vector<2xi32>, %on: vector<2xi1>) {
  %c0 = arith.constant 0 : index
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x1xi32> into memref<2xi32>
  vector.maskedstore %flat[%c0], %on, %v : memref<2xi32>, vector<2xi1>, vector<2xi32>
  return
})",
            "--fold-memref-alias-ops --sf-decompose-vector-ops",
            {"2x1xi32=0", "2xi32=1 2", "2xi1=1"});
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult) << judgement.message;
  EXPECT_THAT(judgement.dispute, testing::Optional(HasSubstr("its row")));
}

TEST_F(Checker, RefusingAnEmptySliceOutsideItsSourceIsDisputed) {
  auto startingAt = [](const char *offset) {
    return check(R"(
func.func @main(%t: tensor<4xi32>, %at: index, %size: index) -> (tensor<?xi32>, index) {
  %slice = tensor.extract_slice %t[%at] [%size] [1] : tensor<4xi32> to tensor<?xi32>
  return %slice, %at : tensor<?xi32>, index
})",
                 "--generate-runtime-verification",
                 {"4xi32=0", offset, "index=0"});
  };
  EXPECT_EQ(startingAt("index=4").verdict, Verdict::Pass);
  Judgement judgement = startingAt("index=5");
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult) << judgement.message;
  EXPECT_THAT(judgement.dispute, testing::Optional(HasSubstr("empty slice")));
}

TEST_F(Checker, OnlyAMaskExcusesALaneOfTheOriginalFromInBounds) {
  auto verdictAt = [](const char *column, const char *mask) {
    return check(R"(
func.func @main(%t: tensor<2x2xi32>, %column: index, %mask: vector<1x1xi1>) -> vector<1x1xi32> {
  %row = arith.constant 2 : index
  %pad = arith.constant 7 : i32
  %v = vector.transfer_read %t[%row, %column], %pad, %mask {in_bounds = [false, true]} : tensor<2x2xi32>, vector<1x1xi32>
  return %v : vector<1x1xi32>
})",
                 "--cse", {"2x2xi32=0", column, mask})
        .verdict;
  };
  EXPECT_EQ(verdictAt("index=1", "1x1xi1=1"), Verdict::Pass);
  EXPECT_EQ(verdictAt("index=2", "1x1xi1=0"), Verdict::Pass);
  EXPECT_EQ(verdictAt("index=2", "1x1xi1=1"), Verdict::UndefinedInput);
}

TEST_F(Checker, WhatTheInterpreterCannotFollowIsNoPass) {
  EXPECT_EQ(check(kSum, "--convert-arith-to-llvm").verdict,
            Verdict::Unsupported);
}

TEST_F(Checker, BlamesTheStepOfATransformSchedule) {
  Judgement judgement = check(std::string(kSum) + R"(
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_cse to %f : !transform.any_op
    %g = transform.apply_registered_pass "miscompile" to %f : (!transform.any_op) -> !transform.any_op
    transform.apply_cse to %g : !transform.any_op
    transform.yield
  }
})",
                              "--transform-interpreter");
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult);
  ASSERT_TRUE(judgement.blame->scheduleStep);
  EXPECT_EQ(judgement.blame->scheduleStep->index, 2U);
  EXPECT_EQ(judgement.blame->scheduleStep->op,
            "transform.apply_registered_pass");
}

TEST_F(Checker, ReportsWhatTheGuiltyScheduleStepDidAndNotLaterOnes) {
  Judgement judgement = check(std::string(kSum) + R"(
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %g = transform.apply_registered_pass "divide-by-zero" to %f : (!transform.any_op) -> !transform.any_op
    %h = transform.apply_registered_pass "miscompile" to %g : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
})",
                              "--transform-interpreter");
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult);
  EXPECT_EQ(judgement.blame->scheduleStep->index, 1U);
  EXPECT_THAT(judgement.before, testing::Not(HasSubstr("miscompile")));
  EXPECT_THAT(judgement.after, HasSubstr("arith.addi"));
}

TEST_F(Checker, AScheduleStepIsNotBlamedForTrippingOverInvalidIr) {
  // Only a module may have this attribute.
  Judgement judgement = check(std::string(kSum) + R"(
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.annotate %f "gpu.container_module" : !transform.any_op
    %g = transform.apply_registered_pass "die" to %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
})",
                              "--transform-interpreter");
  ASSERT_EQ(judgement.verdict, Verdict::InvalidIr);
  EXPECT_EQ(judgement.blame->scheduleStep->op, "transform.annotate");
  EXPECT_EQ(judgement.blame->pattern, std::nullopt);
}

TEST_F(Checker, AScheduleStepIsNotBlamedForTrippingOverAWrongProgram) {
  Judgement judgement = check(std::string(kSum) + R"(
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %g = transform.apply_registered_pass "divide-by-zero" to %f : (!transform.any_op) -> !transform.any_op
    %h = transform.apply_registered_pass "die" to %g : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
})",
                              "--transform-interpreter");
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult);
  EXPECT_EQ(judgement.blame->scheduleStep->index, 1U);
}

TEST_F(Checker, AnOpenFormIsDisputedOnlyWhereThePassChangedIt) {
  Judgement judgement = check(R"(
func.func @main(%x: tensor<2xi32>) -> tensor<4xi32> {
  %empty = tensor.empty() : tensor<4xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<2xi32>) outs(%empty : tensor<4xi32>) {
  ^bb0(%v: i32, %old: i32):
    %sum = arith.addi %v, %v : i32
    linalg.yield %sum : i32
  } -> tensor<4xi32>
  return %r : tensor<4xi32>
})",
                              "--miscompile", {"2xi32=1 2"});
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult);
  // The pass left the op's maps and shapes alone.
  EXPECT_EQ(judgement.dispute, std::nullopt);
  auto context = createContext();
  Program before = llvm::cantFail(parseProgram(judgement.before, *context));
  Program without = llvm::cantFail(parseProgram(kSum, *context));
  EXPECT_THAT(findDispute(*before, *without),
              testing::Optional(HasSubstr("floordiv")));
  // Nor does bufferization change them.
  Judgement onBuffers =
      check(judgement.before,
            "--one-shot-bufferize=bufferize-function-boundaries --miscompile",
            {"2xi32=1 2"});
  EXPECT_EQ(findDispute(*before, *llvm::cantFail(
                                     parseProgram(onBuffers.before, *context))),
            std::nullopt);
}

TEST_F(Checker, AnOpenFormIsDisputedThoughItsTileHasTheSameDynamicTypes) {
  Judgement judgement =
      check(R"(
func.func @main(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (1 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<?xi32>) outs(%y : tensor<?xi32>) {
  ^bb0(%v: i32, %old: i32):
    linalg.yield %v : i32
  } -> tensor<?xi32>
  return %r : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
})",
            "--transform-interpreter", {"2xi32=1 2", "2xi32=0"});
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult) << judgement.message;
  EXPECT_THAT(judgement.dispute,
              testing::Optional(HasSubstr("negative coefficient")));
}

TEST_F(Checker, AnOpenFormThatAnEarlierStepTiledExcusesNothing) {
  Judgement judgement =
      check(R"(
func.func @main(%x: tensor<2xi32>, %y: tensor<4xi32>, %a: i32) -> (tensor<4xi32>, i32) {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<2xi32>) outs(%y : tensor<4xi32>) {
  ^bb0(%v: i32, %old: i32):
    linalg.yield %v : i32
  } -> tensor<4xi32>
  %sum = arith.addi %a, %a : i32
  return %r, %sum : tensor<4xi32>, i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %g = transform.apply_registered_pass "divide-by-zero" to %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
})",
            "--transform-interpreter", {"2xi32=1 2", "4xi32=0", "3"});
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult);
  EXPECT_EQ(judgement.blame->scheduleStep->index, 3U);
  EXPECT_EQ(judgement.dispute, std::nullopt);
}

TEST(Reference, AllowsADeviceTheErrorOfTheFormThatItRuns) {
  auto context = createContext();
  auto returning = [&](const std::string &body) {
    return llvm::cantFail(parseProgram("func.func @main(%x: f32) -> f32 {" +
                                           body + "\nreturn %r : f32 }",
                                       *context));
  };
  Program exact = returning("%r = arith.addf %x, %x : f32");
  Program inexact = returning("%s = arith.addf %x, %x : f32\n%l = math.log %s "
                              ": f32\n%r = math.exp %l : f32");
  Program oneBitOff = returning("%r = arith.constant 6.0000005 : f32");
  Program farOff = returning("%r = arith.constant 6.5 : f32");
  Case tested{.runs = {{llvm::cantFail(parseTensor("f32=3", {}))}}};
  Reference reference = llvm::cantFail(
      Reference::compute(llvm::cantFail(findFunction(*exact, "main")), tested));
  EXPECT_EQ(reference.judge(*oneBitOff).verdict, Verdict::WrongResult);
  EXPECT_EQ(reference.judge(*oneBitOff, nullptr, *inexact).verdict,
            Verdict::Pass);
  EXPECT_EQ(reference.judge(*farOff, nullptr, *inexact).verdict,
            Verdict::WrongResult);
}

TEST(Reference, ALoopThatNoLongerEndsIsAWrongResult) {
  auto context = createContext();
  auto judge = [&](const char *form, int step) {
    auto parse = [&](int by) {
      return llvm::cantFail(
          parseProgram(llvm::formatv("func.func @main(%n: i32) -> i32 {{\n"
                                     "%step = arith.constant {0} : i32\n{1}}",
                                     by, form)
                           .str(),
                       *context));
    };
    Program original = parse(5000);
    Case tested{.runs = {{llvm::cantFail(parseTensor("i32=10000", {}))}}};
    return llvm::cantFail(
               Reference::compute(
                   llvm::cantFail(findFunction(*original, "main")), tested))
        .judge(*parse(step));
  };
  for (const char *form : {R"(
  %r = scf.while (%i = %step) : (i32) -> i32 {
    %more = arith.cmpi slt, %i, %n : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    %next = arith.addi %i, %step : i32
    scf.yield %next : i32
  }
  return %r : i32)",
                           R"(
  cf.br ^loop(%step : i32)
^loop(%i: i32):
  %more = arith.cmpi slt, %i, %n : i32
  %next = arith.addi %i, %step : i32
  cf.cond_br %more, ^loop(%next : i32), ^end
^end:
  return %i : i32)"}) {
    EXPECT_EQ(judge(form, 1).verdict, Verdict::Pass);
    Judgement endless = judge(form, 0);
    EXPECT_EQ(endless.verdict, Verdict::WrongResult);
    EXPECT_THAT(endless.message, HasSubstr("has not ended"));
  }
}

} // namespace
} // namespace shapefuzz
