#include "generator/test_cases.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

#include <set>

namespace shapefuzz {
namespace {

using namespace mlir;
using linalg::LinalgOp;

constexpr Workload kWorkloads[] = {Workload::Any, Workload::Convolution,
                                   Workload::Matmul, Workload::Reduction};

CaseSpace modelsOf(Workload workload) {
  return {.level = ProgramLevel::Model, .pipelines = {{"only", workload}}};
}

TEST(Models, SeedsGiveValidDefinedCases) {
  for (Workload workload : kWorkloads)
    for (uint64_t seed = 0; seed < (workload == Workload::Any ? 1500 : 150);
         ++seed)
      expectValidAndDefined(bytesFromSeed(seed), modelsOf(workload));
}

TEST(Models, StayWithinWhatAWholeCompilerTakes) {
  auto isPlainTensor = [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && tensor.getElementType().isIntOrFloat() &&
           !tensor.getElementType().isF64() &&
           tensor.getElementTypeBitWidth() >= 8;
  };
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    Case made = generate(seed, modelsOf(Workload::Any));
    SCOPED_TRACE(made.program);
    Parsed program(made.program);
    EXPECT_TRUE(llvm::all_of(program.main.getArgumentTypes(), isPlainTensor));
    EXPECT_TRUE(llvm::all_of(program.main.getResultTypes(), isPlainTensor));
    EXPECT_THAT(made.program, testing::Not(testing::ContainsRegex(
                                  "scf\\.|f64|tensor\\.splat")));
    for (const Tensor &input : made.runs.front())
      EXPECT_LE(input.elements.size(), 1U << 17);
    for (const Inputs &inputs : made.runs)
      EXPECT_FALSE(
          llvm::cantFail(evaluate(program.main, inputs)).metSpecialFloat);
  }
}

bool isComputed(Value value) {
  return value.getDefiningOp<linalg::GenericOp>();
}

bool reduces(Operation *op) {
  return isa<LinalgOp>(op) && cast<LinalgOp>(op).getNumReductionLoops() > 0;
}

/// A reduction with two inputs whose first has `input` elements.
bool accumulates(Operation *op, Type input, Type result) {
  return reduces(op) && op->getNumOperands() == 3 &&
         getElementTypeOrSelf(op->getOperand(0)) == input &&
         getElementTypeOrSelf(op->getResult(0)) == result;
}

/// Whether some dim of the first input has a sliding window that `fits`, given
/// the sizes of its two loops and the rows that it leaves unused.
bool hasWindow(Operation *op,
               function_ref<bool(int64_t, int64_t, int64_t)> fits) {
  if (!reduces(op) || cast<LinalgOp>(op).hasDynamicShape())
    return false;
  auto structured = cast<LinalgOp>(op);
  SmallVector<int64_t> loops = structured.getStaticLoopRanges();
  AffineMap map = structured.getIndexingMapsArray().front();
  SmallVector<int64_t> last = map.compose(
      llvm::map_to_vector(loops, [](int64_t size) { return size - 1; }));
  for (auto [index, highest, size] : llvm::zip(
           map.getResults(), last, structured.getShape(&op->getOpOperand(0)))) {
    Shape used;
    for (auto [loop, trips] : llvm::enumerate(loops))
      if (index.isFunctionOfDim(loop))
        used.push_back(trips);
    if (used.size() == 2 && fits(used[0], used[1], size - 1 - highest))
      return true;
  }
  return false;
}

const Feature kGraphFeatures[] = {
    {"reshape chain with a unit dim", 10,
     [](Operation *op) {
       return isReshape(op) &&
              hasResultWith(op, [](int64_t size) { return size == 1; }) &&
              llvm::any_of(op->getUsers(), isReshape);
     }},
    {"dynamic shape", 5,
     [](Operation *op) { return hasResultWith(op, ShapedType::isDynamic); }},
    {"long dim", 10,
     [](Operation *op) {
       return hasResultWith(op, [](int64_t size) { return size >= 64; });
     }},
    {"result that is used too", 30,
     [](Operation *op) {
       return isa<func::ReturnOp>(op) &&
              llvm::any_of(op->getOperands(),
                           [](Value value) { return value.hasNUsesOrMore(2); });
     }},
    {"computed init", 3,
     [](Operation *op) {
       return reduces(op) && isComputed(op->getOperands().back());
     }},
    {"irregular read of a computed value", 5,
     [](Operation *op) {
       return isa<linalg::GenericOp>(op) && isComputed(op->getOperand(0)) &&
              !cast<LinalgOp>(op)
                   .getIndexingMapsArray()[0]
                   .isProjectedPermutation();
     }},
    {"gather from a computed value", 5,
     [](Operation *op) {
       return isa<tensor::ExtractOp>(op) && isComputed(op->getOperand(0));
     }},
    {"linalg.index", 20,
     [](Operation *op) { return isa<linalg::IndexOp>(op); }}};

const Feature kConvolutionFeatures[] = {
    {"unit window", 20,
     [](Operation *op) {
       return hasWindow(op, [](int64_t first, int64_t second, int64_t) {
         return first == 1 || second == 1;
       });
     }},
    {"unused rows", 10,
     [](Operation *op) {
       return hasWindow(
           op, [](int64_t, int64_t, int64_t unused) { return unused > 0; });
     }},
    {"named", 10,
     [](Operation *op) { return isa<linalg::ConvolutionOpInterface>(op); }}};

const Feature kMatmulFeatures[] = {
    {"f16 into f32", 10,
     [](Operation *op) {
       Builder b(op);
       return accumulates(op, b.getF16Type(), b.getF32Type());
     }},
    {"f16 into f16", 5,
     [](Operation *op) {
       Builder b(op);
       return accumulates(op, b.getF16Type(), b.getF16Type());
     }},
    {"bf16 into f32", 3,
     [](Operation *op) {
       Builder b(op);
       return accumulates(op, b.getBF16Type(), b.getF32Type());
     }},
    {"i8 into i32", 10, [](Operation *op) {
       Builder b(op);
       return accumulates(op, b.getI8Type(), b.getI32Type());
     }}};

const Feature kReductionFeatures[] = {
    {"a loop for several subgroups", 10, [](Operation *op) {
       return reduces(op) &&
              cast<LinalgOp>(op).getStaticLoopRanges().back() >= 512;
     }}};

TEST(Models, HoldTheFeaturesOfTheirWorkload) {
  expectFeatures(modelsOf(Workload::Any), kGraphFeatures, 1000);
  expectFeatures(modelsOf(Workload::Convolution), kConvolutionFeatures, 100);
  expectFeatures(modelsOf(Workload::Matmul), kMatmulFeatures, 100);
  expectFeatures(modelsOf(Workload::Reduction), kReductionFeatures, 100);
}

TEST(Models, APipelineGivesEachConfiguration) {
  PipelineSpace pipeline{.name = "p",
                         .configurations = {{{Backend{kGfx1100}, kHost},
                                             Depth::Dispatches,
                                             {{{"-a", "-b"}}, {{"", "-c"}}}}}};
  std::set<std::string> drawn;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    CaseSpace space{.level = ProgramLevel::Model, .pipelines = {pipeline}};
    Configuration configuration =
        (seed % 2 == 0 ? drawSchedule(pipeline, seed)
                       : generate(seed, space).schedule)
            .configuration.value();
    EXPECT_EQ(configuration.depth, Depth::Dispatches);
    drawn.insert(toString(configuration.backend).str() +
                 llvm::join(configuration.flags, ""));
  }
  EXPECT_THAT(drawn, testing::ElementsAre("cpu-a", "cpu-a-c", "cpu-b",
                                          "cpu-b-c", "gfx1100-a", "gfx1100-a-c",
                                          "gfx1100-b", "gfx1100-b-c"));
}

TEST(Models, InputsOfAUsersFunctionAvoidNaN) {
  for (StringRef op : {"sqrt", "log", "asin"}) {
    Parsed program(("func.func @main(%x: tensor<20xf32>) -> tensor<20xf32> {\n "
                    "%r = math." +
                    op + " %x : tensor<20xf32>\n return %r : tensor<20xf32>\n}")
                       .str());
    for (const Inputs &inputs : llvm::cantFail(
             makeInputs(program.main, /*seed=*/1, ProgramLevel::Model)))
      EXPECT_FALSE(
          llvm::cantFail(evaluate(program.main, inputs)).metSpecialFloat)
          << op.str();
  }
}

TEST(Models, AFunctionThatAlwaysMeetsNaNStillGetsInputs) {
  Parsed program(R"(func.func @main(%x: f32) -> f32 {
    %zero = arith.subf %x, %x : f32
    %r = arith.divf %zero, %zero : f32
    return %r : f32
  })");
  EXPECT_FALSE(
      llvm::cantFail(makeInputs(program.main, /*seed=*/1, ProgramLevel::Model))
          .empty());
}

} // namespace
} // namespace shapefuzz
