#include "generator/generator.h"

#include "core/verdict.h"
#include "generator/choices.h"
#include "generator/contents.h"
#include "generator/interval.h"
#include "generator/test_cases.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "oracle/interpreter/interpreter.h"
#include "llvm/Support/Regex.h"

#include <gmock/gmock.h>
#include <set>

namespace shapefuzz {
namespace {

using namespace mlir;
using testing::HasSubstr;
using testing::Not;

const CaseSpace kTensors;
const CaseSpace kAnything = {.level = ProgramLevel::Any,
                             .randomSchedules = true};

CaseSpace spaceFor(Workload workload) {
  return {.pipelines = {{"only", workload}}};
}

TEST(Generator, SeedsGiveValidDefinedCases) {
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    expectValidAndDefined(bytesFromSeed(seed), kTensors);
    expectValidAndDefined(bytesFromSeed(seed), kAnything);
  }
  for (uint64_t seed = 0; seed < 100; ++seed)
    for (Workload workload : {Workload::Matmul, Workload::Reduction})
      expectValidAndDefined(bytesFromSeed(seed), spaceFor(workload));
}

// A mutating fuzzer makes long runs of one byte or of a few, which a seed never
// does, and which take the same branch at every turn.
TEST(Generator, RepetitiveBytesGiveValidDefinedCases) {
  expectValidAndDefined({}, kAnything);
  Choices choose = Choices::fromSeed(1);
  for (int round = 0; round < 768; ++round) {
    std::vector<uint8_t> bytes = bytesFromSeed(round);
    bytes.resize(round < 256 ? 0 : choose.below(60));
    std::vector<uint8_t> pattern = {uint8_t(round)};
    while (round >= 512 && pattern.size() < 4 && choose.chance(70))
      pattern.push_back(choose.byte());
    while (bytes.size() < 4096)
      llvm::append_range(bytes, pattern);
    expectValidAndDefined(bytes, kTensors);
    expectValidAndDefined(bytes, kAnything);
    // Layers are slow to interpret.
    Workload workload =
        round % 8 == 0 ? Workload(round / 8 % 4) : Workload::Any;
    expectValidAndDefined(bytes, {.level = ProgramLevel::Model,
                                  .pipelines = {{"only", workload}}});
  }
}

TEST(Generator, SameBytesGiveSameCaseInAnyContext) {
  std::unique_ptr<MLIRContext> other = createContext();
  for (uint64_t seed = 100; seed-- > 0;)
    EXPECT_TRUE(
        generate(seed, kAnything) ==
        llvm::cantFail(generateCase(bytesFromSeed(seed), kAnything, *other)));
}

TEST(Generator, SeedsFollowSplitMix64) {
  // The generator's published first outputs from state 0 start with
  // 0xe220a8397b1dcdaf, which `fromSeed` takes as its state.
  uint64_t state = 0xe220a8397b1dcdaf + 0x9e3779b97f4a7c15;
  state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
  EXPECT_EQ(bytesFromSeed(0).front(), uint8_t(state ^ (state >> 31)));
}

TEST(Generator, UnreadBytesKeepTheProgramAndChangeTheInputs) {
  std::vector<uint8_t> bytes(4096, 0);
  Case before = llvm::cantFail(generateCase(bytes, kTensors, context()));
  bytes.back() = 1;
  Case after = llvm::cantFail(generateCase(bytes, kTensors, context()));
  EXPECT_EQ(before.program, after.program);
  EXPECT_NE(before.runs, after.runs);
}

const Feature kFeatures[] = {
    {"reshape chain", 20,
     [](Operation *op) {
       return isReshape(op) && isReshape(op->getOperand(0).getDefiningOp());
     }},
    {"unit dim", 5,
     [](Operation *op) {
       return hasResultWith(op, [](int64_t size) { return size == 1; });
     }},
    {"dynamic shape", 5,
     [](Operation *op) { return hasResultWith(op, ShapedType::isDynamic); }},
    {"map that is no projected permutation", 5,
     [](Operation *op) {
       auto generic = dyn_cast<linalg::GenericOp>(op);
       return generic &&
              !cast<linalg::LinalgOp>(op).hasOnlyProjectedPermutations();
     }},
    {"convolution", 5,
     [](Operation *op) { return isa<linalg::ConvolutionOpInterface>(op); }},
    {"pack", 5, [](Operation *op) { return isa<linalg::PackOp>(op); }},
    {"forall", 5, [](Operation *op) { return isa<scf::ForallOp>(op); }},
    {"linalg.index", 5, [](Operation *op) { return isa<linalg::IndexOp>(op); }},
    {"several results", 30,
     [](Operation *op) {
       return isa<func::ReturnOp>(op) && op->getNumOperands() > 1;
     }},
    {"shared tensor", 30, [](Operation *op) {
       return llvm::any_of(op->getResults(), [](Value value) {
         return isa<TensorType>(value.getType()) && value.hasNUsesOrMore(2);
       });
     }}};

TEST(Generator, ProgramsHaveTheirSizeAndFeatures) {
  constexpr int kCount = 1500;
  for (const CaseSpace &space : {kTensors, kAnything}) {
    expectFeatures(space, kFeatures, kCount);
    std::vector<int> sizes;
    for (int seed = 0; seed < kCount; ++seed) {
      Parsed program(generate(seed, space).program);
      int &size = sizes.emplace_back();
      program.main.getBody().walk([&](Operation *) { ++size; });
    }
    llvm::sort(sizes);
    EXPECT_GE(sizes[kCount / 2], 15);
    EXPECT_LE(sizes[kCount / 2], 40);
  }
}

TEST(Generator, SomeProgramsHoldLaunchesOfEachKind) {
  Contents seen = 0;
  bool isMapped = false;
  for (uint64_t seed = 0; seed < 1500; ++seed) {
    Case made = generate(seed, kAnything);
    seen |= contentsOf(Parsed(made.program).main);
    isMapped |= StringRef(made.program).contains("map_nested_forall_to");
  }
  using namespace holds;
  for (Contents kind :
       {AllReduce, Warps, Barriers, LaneOps, WaveReductions, AmdOps})
    EXPECT_NE(seen & kind, 0U) << kind;
  EXPECT_TRUE(isMapped);
}

TEST(Generator, TensorProgramsTakeAndGiveOnlyTensors) {
  CaseSpace space = spaceFor(Workload::Any);
  space.level = ProgramLevel::Any;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Case made = generate(seed, space);
    Parsed program(made.program);
    EXPECT_FALSE(made.runs.empty());
    for (ArrayRef<Type> types :
         {program.main.getArgumentTypes(), program.main.getResultTypes()})
      EXPECT_TRUE(llvm::all_of(types, llvm::IsaPred<RankedTensorType>))
          << made.program;
  }
}

TEST(Generator, ProgramsHoldTheirWorkload) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Parsed matmul(generate(seed, spaceFor(Workload::Matmul)).program);
    EXPECT_TRUE(contentsOf(matmul.main) & holds::Contraction);
    Parsed reduction(generate(seed, spaceFor(Workload::Reduction)).program);
    EXPECT_TRUE(anyOp(reduction.main, [](Operation *op) {
      auto generic = dyn_cast<linalg::GenericOp>(op);
      return generic && generic.getNumReductionLoops() > 0;
    }));
  }
}

TEST(Generator, IndicesAlongALongReductionKeepTheirOperandsSmall) {
  for (uint64_t seed = 1300; seed < 1400; ++seed)
    for (const Inputs &run : generate(seed, spaceFor(Workload::Reduction)).runs)
      for (const Tensor &input : run)
        EXPECT_LT(input.elements.size(), 1U << 20) << seed;
}

TEST(Generator, MostFloatResultsAreExactAndSomeAreNot) {
  int exact = 0, inexact = 0;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    Case made = generate(seed, spaceFor(Workload::Reduction));
    Parsed program(made.program);
    for (const Output &result :
         llvm::cantFail(evaluate(program.main, made.runs[0])).results)
      if (result.tensor.type.isFloat())
        ++(*llvm::max_element(result.errorBounds) == 0 ? exact : inexact);
  }
  EXPECT_GT(inexact, 0);
  EXPECT_GT(exact, 4 * inexact);
}

TEST(Generator, AFewCasesAreTooLargeToRunAndStayOnTensors) {
  int count = 0;
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    Case made = generate(seed, kAnything);
    if (!made.runs.empty())
      continue;
    ++count;
    EXPECT_THAT(made.schedule.str(), Not(HasSubstr("bufferize")));
  }
  EXPECT_GE(count, 10);
  EXPECT_LE(count, 60);
}

TEST(Generator, LeavesOutUnknownNames) {
  CaseSpace space = kAnything;
  space.unknownNames = {"linalg.pack", "tensor.expand_shape", "canonicalize",
                        "transform.structured.tile_using_for"};
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Case made = generate(seed, space);
    EXPECT_FALSE(holdsAnyOf(*Parsed(made.program).module, space.unknownNames));
    EXPECT_THAT(made.schedule.str(), Not(HasSubstr("canonicalize")));
  }
  space.unknownNames = {"func.func"};
  EXPECT_THAT(toString(generateCase({}, space, context()).takeError()),
              HasSubstr("does not know"));
}

TEST(Schedules, RandomOnesNameRealPassesAndOptions) {
  registerAllPasses();
  std::set<std::string> passes;
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    Case made = generate(seed, kAnything);
    ASSERT_FALSE(made.schedule.steps.empty());
    std::string error;
    llvm::raw_string_ostream os(error);
    EXPECT_TRUE(succeeded(parsePassPipeline(made.schedule.str(), os))) << error;
    for (const Step &step : made.schedule.steps)
      passes.insert(step.pass);
    EXPECT_EQ(StringRef(made.program).contains("@__transform_main"),
              StringRef(made.schedule.str()).contains("transform-interpreter"));
  }
  EXPECT_GE(passes.size(), 60U);
}

TEST(Schedules, NoBranchesAreMadeInsideAnAffineLoop) {
  int lowered = 0;
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    Parsed program(R"(func.func @main(%n: index, %m: memref<index>) {
      affine.for %i = 0 to 2 {
        scf.for %j = %i to %n step %n {
          memref.store %j, %m[] : memref<index>
        }
      }
      return
    })");
    std::string passes =
        llvm::cantFail(drawRandomSchedule(*program.module, kAnything, seed))
            .str();
    if (size_t at = passes.find("convert-scf-to-cf"); at != std::string::npos) {
      ++lowered;
      EXPECT_LT(passes.find("lower-affine"), at) << passes;
    }
  }
  EXPECT_GT(lowered, 0);
}

TEST(Schedules, APaddedInitIsNeverFusedIntoAReductionLoop) {
  static const llvm::Regex kPadThenFuse(
      "structured.pad .*\n *[^\n]*structured.fuse %[a-z_0-9]+ tile_sizes "
      "\\[[0-9]+, [0-9]+, ([0-9]+)\\]");
  int fused = 0;
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    Parsed program(
        R"(func.func @main(%a: tensor<5x5xi32>, %c: tensor<5x5xi32>) -> tensor<5x5xi32> {
      %r = linalg.matmul ins(%a, %a : tensor<5x5xi32>, tensor<5x5xi32>) outs(%c : tensor<5x5xi32>) -> tensor<5x5xi32>
      return %r : tensor<5x5xi32>
    })");
    llvm::cantFail(drawRandomSchedule(*program.module, kAnything, seed));
    std::string text = printProgram(*program.module);
    SmallVector<StringRef> groups;
    // An interchange moves the reduction loop.
    if (StringRef(text).contains("structured.interchange") ||
        !kPadThenFuse.match(text, &groups))
      continue;
    ++fused;
    EXPECT_EQ(groups[1], "0") << text;
  }
  EXPECT_GT(fused, 2);
}

TEST(Schedules, OnlyAPackThatKeepsItsUntiledDimsInPlaceIsDecomposed) {
  auto countFor = [](const char *order) {
    int decomposed = 0;
    for (uint64_t seed = 0; seed < 600; ++seed) {
      Parsed program(
          llvm::formatv(
              R"(func.func @main(%a: tensor<2x2x4xi32>, %b: tensor<2x2x1x4xi32>) -> tensor<2x2x1x4xi32> {{
        %r = linalg.pack %a outer_dims_perm = [{0}, 2] inner_dims_pos = [2] inner_tiles = [4] into %b : tensor<2x2x4xi32> -> tensor<2x2x1x4xi32>
        return %r : tensor<2x2x1x4xi32>
      })",
              order)
              .str());
      llvm::cantFail(drawRandomSchedule(*program.module, kAnything, seed));
      decomposed += StringRef(printProgram(*program.module))
                        .contains("decompose_pack_unpack");
    }
    return decomposed;
  };
  EXPECT_GT(countFor("0, 1"), 0);
  EXPECT_EQ(countFor("1, 0"), 0);
}

TEST(Schedules, APipelineGivesEachOfItsMembers) {
  PipelineSpace pipeline{
      .name = "p",
      .steps = {{{"a", "fixed=1"}, {{"sizes", {"2", "3"}, 2}}},
                {{"b"}, {}, /*percent=*/50}}};
  std::set<std::string> first;
  std::set<size_t> lengths;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Schedule schedule = drawSchedule(pipeline, seed);
    EXPECT_EQ(schedule.pipeline, "p");
    first.insert(schedule.steps[0].options);
    lengths.insert(schedule.steps.size());
  }
  EXPECT_THAT(first,
              testing::ElementsAre("fixed=1 sizes=2,2", "fixed=1 sizes=2,3",
                                   "fixed=1 sizes=3,2", "fixed=1 sizes=3,3"));
  EXPECT_THAT(lengths, testing::ElementsAre(1, 2));
}

TEST(Schedules, VectorSizesAreNeverGuessedForAnUnknownSize) {
  int vectorized = 0;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    Parsed program(R"(func.func @main(%a: tensor<?xf32>) -> tensor<?xf32> {
      %r = linalg.add ins(%a, %a : tensor<?xf32>, tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
      return %r : tensor<?xf32>
    })");
    llvm::cantFail(drawRandomSchedule(*program.module, kAnything, seed));
    std::string text = printProgram(*program.module);
    if (!StringRef(text).contains("vector_sizes"))
      continue;
    ++vectorized;
    EXPECT_THAT(text, HasSubstr("tile_sizes"));
  }
  EXPECT_GT(vectorized, 0);
}

llvm::Expected<std::vector<Inputs>> inputsFor(StringRef text) {
  return makeInputs(Parsed(text).main, /*seed=*/1);
}

TEST(Inputs, HaveManySizesThatMustFitAtOnce) {
  // The loop hides them from the solver.
  std::string arguments;
  std::string casts;
  for (int number = 0; number < 8; ++number) {
    arguments += llvm::formatv("%x{0}: tensor<?xi32>, ", number);
    casts += llvm::formatv(
        "%c{0} = tensor.cast %x{0} : tensor<?xi32> to tensor<{1}xi32>\n",
        number, number + 2);
  }
  llvm::Expected<std::vector<Inputs>> runs =
      inputsFor("func.func @main(" + arguments + "%y: i32) -> i32 {\n" +
                "scf.while : () -> () {\n" + casts +
                "%no = arith.constant false\nscf.condition(%no)\n"
                "} do { scf.yield }\nreturn %y : i32 }");
  ASSERT_TRUE(bool(runs)) << toString(runs.takeError());
  for (int number = 0; number < 8; ++number)
    EXPECT_EQ(runs->front()[number].shape, Shape{number + 2});
}

TEST(Inputs, MeetConstraintsBetweenSizesAndScalars) {
  std::vector<Inputs> runs = llvm::cantFail(inputsFor(R"(
    func.func @main(%x: tensor<?x?xi32>, %rows: index) -> tensor<?x5xi32> {
      %line = tensor.collapse_shape %x [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
      %y = tensor.expand_shape %line [[0, 1]] output_shape [%rows, 5] : tensor<?xi32> into tensor<?x5xi32>
      return %y : tensor<?x5xi32>
    })"));
  EXPECT_GT(runs.size(), 1U);
  for (const Inputs &inputs : runs)
    EXPECT_EQ(inputs[0].elements.size(), inputs[1].elements[0] * 5);
}

TEST(Inputs, ScalarsRangeFromSmallToWide) {
  std::vector<uint64_t> values;
  for (const Inputs &inputs : llvm::cantFail(inputsFor(
           "func.func @main(%x: index) -> index { return %x : index }")))
    values.push_back(inputs[0].elements[0]);
  EXPECT_LT(*llvm::min_element(values), 4U);
  EXPECT_GT(*llvm::max_element(values), uint64_t{1} << 32);
}

TEST(Inputs, ElementsOfAnOrdinaryRunAreDistinct) {
  std::vector<Inputs> runs = llvm::cantFail(inputsFor(
      "func.func @main(%x: memref<5x6xi32>, %v: vector<7xf32>) { return }"));
  for (const Tensor &tensor : runs.front())
    EXPECT_EQ(std::set(tensor.elements.begin(), tensor.elements.end()).size(),
              tensor.elements.size());
}

TEST(Inputs, AreFoundForNearlyEveryGeneratedProgram) {
  constexpr int kCount = 600;
  int found = 0;
  for (int seed = 0; seed < kCount; ++seed) {
    Case made = generate(seed, kAnything);
    llvm::Error error = made.runs.empty() ? llvm::Error::success()
                                          : inputsFor(made.program).takeError();
    if (error)
      llvm::outs() << "seed " << seed << ": " << toString(std::move(error))
                   << "\n";
    else
      ++found;
  }
  EXPECT_GE(found, kCount * 99 / 100);
}

TEST(Inputs, FailuresKeepTheirVerdict) {
  const std::pair<StringRef, Verdict> cases[] = {
      {R"(func.func @main(%x: i32) -> i32 {
            %zero = arith.constant 0 : i32
            %r = arith.divsi %x, %zero : i32
            return %r : i32
          })",
       Verdict::UndefinedInput},
      {"func.func @main(%x: complex<f32>) { return }", Verdict::Unsupported},
      {"func.func @main(%x: tensor<?x100000x100000xi8>) { return }",
       Verdict::Unsupported}};
  for (auto [text, verdict] : cases)
    EXPECT_EQ(takeVerdict(inputsFor(text).takeError()).verdict, verdict)
        << text.str();
}

TEST(Interval, HoldsEveryValueOfAnExpression) {
  AffineExpr x, y;
  bindDims(&context(), x, y);
  for (AffineExpr expr :
       {x * -3 + y, x.floorDiv(4), (x - y).ceilDiv(3), x % 5, y % 9, x * y}) {
    Interval bounds = intervalOf(expr, {{-7, 9}, {2, 6}});
    for (int64_t i = -7; i <= 9; ++i)
      for (int64_t j = 2; j <= 6; ++j) {
        int64_t value = AffineMap::get(2, 0, expr).compose({i, j})[0];
        EXPECT_TRUE(bounds.contains({value, value}));
      }
  }
}

} // namespace
} // namespace shapefuzz
