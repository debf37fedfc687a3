// The workloads that are each about one kernel, and the sampling of large ones.

#include "core/verdict.h"
#include "generator/choices.h"
#include "generator/test_cases.h"
#include "oracle/interpreter/window.h"

namespace shapefuzz {
namespace {

using namespace mlir;

CaseSpace modelsOf(Workload workload) {
  return {.level = ProgramLevel::Model, .pipelines = {{"only", workload}}};
}

std::string programsOf(const CaseSpace &space, uint64_t count) {
  std::string all;
  for (uint64_t seed = 0; seed < count; ++seed)
    all += generate(seed, space).program;
  return all;
}

void expectAll(StringRef programs, std::initializer_list<StringRef> parts) {
  for (StringRef part : parts)
    EXPECT_TRUE(programs.contains(part)) << part.str();
}

TEST(Kernels, SeedsGiveValidDefinedCases) {
  for (auto [workload, count] : {std::pair(Workload::Gemm, 60),
                                 {Workload::Rows, 100},
                                 {Workload::Attention, 15},
                                 {Workload::Ordering, 200},
                                 {Workload::Quantized, 30},
                                 {Workload::SmallFloats, 40}})
    for (int seed = 0; seed < count; ++seed)
      expectValidAndDefined(bytesFromSeed(seed), modelsOf(workload));
}

TEST(Kernels, HaveEveryOpAndType) {
  expectAll(programsOf(modelsOf(Workload::Ordering), 60),
            {"ext.sort", "ext.scan", "ext.topk", "ext.arg_compare",
             "ext.scatter", "ext.gather"});
  expectAll(programsOf(modelsOf(Workload::SmallFloats), 30),
            {"f8E4M3FNUZ>", "f8E5M2FNUZ>", "f8E4M3FN>", "f8E5M2>", "f4E2M1FN>",
             "f8E8M0FNU>"});
  expectAll(programsOf(modelsOf(Workload::Quantized), 6), {"xi4>"});
  expectAll(programsOf({ProgramLevel::Any}, 1200),
            {"call @callee", "memref.get_global", "affine.vector_store",
             "gpu.all_reduce"});
}

TEST(Kernels, ProductionSizesPassThirtyOneBits) {
  int past = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Case made = generate(seed, modelsOf(Workload::Production));
    EXPECT_TRUE(made.runs.empty());
    past += anyOp(Parsed(made.program).main, [](Operation *op) {
      return llvm::any_of(op->getOperandTypes(), [](Type type) {
        auto tensor = dyn_cast<RankedTensorType>(type);
        return tensor && tensor.getNumElements() > INT32_MAX;
      });
    });
  }
  EXPECT_GE(past, 15);
}

TEST(Kernels, LoweringsAreDrawnForGpusAndReadBack) {
  CaseSpace space = modelsOf(Workload::Any);
  space.pipelines.front().configurations = {.backends = {Backend(), kHost},
                                            .loweringPercent = 100};
  std::set<Knob> seen;
  for (uint64_t seed = 0; seed < 60; ++seed) {
    Configuration drawn =
        *drawSchedule(space.pipelines.front(), seed).configuration;
    ASSERT_EQ(drawn.lowering.has_value(), drawn.backend != kHost);
    if (!drawn.lowering)
      continue;
    EXPECT_EQ(llvm::cantFail(Lowering::parse(drawn.lowering->str())),
              drawn.lowering);
    for (Knob knob : llvm::make_first_range(drawn.lowering->knobs))
      seen.insert(knob);
  }
  EXPECT_EQ(seen.size(), allKnobs().size());
}

TEST(Windows, AgreeWithAWholeRun) {
  int compared = 0;
  int tried = 0;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    Case made = generate(
        seed, modelsOf(seed % 6 == 0 ? Workload::Convolution : Workload::Any));
    if (StringRef(made.program).contains('?'))
      continue;
    SCOPED_TRACE(made.program);
    Parsed program(made.program);
    Evaluation whole =
        llvm::cantFail(evaluate(program.main, made.runs.front()));
    Choices choose = Choices::fromSeed(seed);
    for (auto [number, result] : llvm::enumerate(whole.results)) {
      ++tried;
      int64_t count = std::ssize(result.states);
      Shape positions =
          choose.subset(count, choose.between(1, std::min<int64_t>(count, 12)));
      std::optional<Evaluation> part = llvm::expectedToOptional(
          evaluateResultAt(program.main, made.runs.front(), number, positions));
      if (!part)
        continue;
      ++compared;
      for (auto [slot, position] : llvm::enumerate(positions)) {
        ASSERT_EQ(part->results[0].states[slot], result.states[position]);
        ASSERT_EQ(part->results[0].tensor.elements[slot],
                  result.tensor.elements[position]);
      }
    }
  }
  EXPECT_GT(compared, tried * 9 / 10);
}

TEST(Windows, ReadInputsThatRepeatPast32Bits) {
  Parsed program(R"(
    func.func @main(%table: tensor<100000x65536xi32>, %rows: tensor<4xi32>) -> tensor<4x65536xi32> {
      %e = tensor.empty() : tensor<4x65536xi32>
      %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
          ins(%rows : tensor<4xi32>) outs(%e : tensor<4x65536xi32>) {
      ^bb0(%row: i32, %o: i32):
        %i = arith.index_cast %row : i32 to index
        %j = linalg.index 1 : index
        %x = tensor.extract %table[%i, %j] : tensor<100000x65536xi32>
        linalg.yield %x : i32
      } -> tensor<4x65536xi32>
      return %r : tensor<4x65536xi32>
    })");
  Inputs inputs = {{{}, {7}, {0, 1, 2, 3, 4, 5, 6}},
                   {{}, {2}, {99999, 100000}}};
  EXPECT_THAT(llvm::cantFail(evaluateResultAt(program.main, inputs, 0, {5}))
                  .results[0]
                  .tensor.elements,
              testing::ElementsAre((uint64_t{99999} * 65536 + 5) % 7));
  EXPECT_EQ(takeVerdict(
                evaluateResultAt(program.main, inputs, 0, {65536}).takeError())
                .verdict,
            Verdict::UndefinedInput);
}

} // namespace
} // namespace shapefuzz
