#include "core/program.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "passes/registration.h"
#include "passes/rules.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using namespace mlir;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// The program after `passes`, or the first error.
std::string transform(StringRef passes, StringRef text) {
  registerPasses();
  static std::unique_ptr<MLIRContext> context = createContext();
  llvm::Expected<Program> program = parseProgram(text, *context);
  if (!program)
    return "does not parse: " + llvm::toString(program.takeError());
  DiagnosticLog log(*context);
  PassManager manager(context.get());
  if (failed(parsePassPipeline(passes, manager)) ||
      failed(manager.run(program->get())))
    return "error: " + log.firstError();
  return printProgram(program->get());
}

struct ReshapePair {
  std::string source, expandGroups, middle, collapseGroups, result;

  std::string str() const {
    std::string sizes = middle.substr(0, middle.rfind('x'));
    std::ranges::replace(sizes, 'x', ',');
    return llvm::formatv(R"(
      func.func @main(%x: tensor<{0}>) -> tensor<{4}> {{
        %m = tensor.expand_shape %x [{1}] output_shape [{5}] : tensor<{0}> into tensor<{2}>
        %r = tensor.collapse_shape %m [{3}] : tensor<{2}> into tensor<{4}>
        return %r : tensor<{4}>
      })",
                         source, expandGroups, middle, collapseGroups, result,
                         sizes);
  }
};

TEST(UnitDims, LeavesTheSmallestMiddleShape) {
  const std::pair<ReshapePair, std::string> cases[] = {
      {{"23040x1xf32", "[0,1],[2,3]", "4x5760x1x1xf32", "[0],[1,2,3]",
        "4x5760xf32"},
       "into tensor<4x5760x1xf32>"},
      {{"1x23040xf32", "[0],[1,2,3,4,5]", "1x4x5760x1x1x1xf32",
        "[0,1],[2],[3,4,5]", "4x5760x1xf32"},
       "into tensor<1x4x5760x1xf32>"},
      {{"1x220xf32", "[0,1],[2,3]", "1x1x44x5xf32", "[0,1],[2],[3]",
        "1x44x5xf32"},
       "[[0], [1, 2]] output_shape [1, 44, 5]"},
      {{"220x1xf32", "[0,1],[2,3]", "5x44x1x1xf32", "[0],[1],[2,3]",
        "5x44x1xf32"},
       "[[0, 1], [2]] output_shape [5, 44, 1]"},
      {{"f32", "", "1x1x1xf32", "[0,1],[2]", "1x1xf32"},
       "tensor<f32> into tensor<1x1xf32>"},
      {{"1xf32", "[0,1]", "1x1xf32", "", "f32"},
       "tensor<1xf32> into tensor<f32>"},
      {{"f32", "", "1x1xf32", "", "f32"}, "return %arg0"},
  };
  for (const auto &[pair, expected] : cases)
    EXPECT_THAT(transform("sf-fold-reshape-unit-dims", pair.str()),
                AllOf(HasSubstr(expected), Not(HasSubstr(pair.middle))));
}

std::string forallWithReshapedTile(int start, int size) {
  return llvm::formatv(R"(
    func.func @main(%init: tensor<{1}xi32>, %x: tensor<2x4xi32>) -> tensor<{1}xi32> {{
      %r = scf.forall (%i) = ({0}) to (16) step (8) shared_outs(%out = %init) -> tensor<{1}xi32> {{
        %tile = tensor.extract_slice %out[%i] [8] [1] : tensor<{1}xi32> to tensor<8xi32>
        %e = tensor.expand_shape %tile [[0, 1]] output_shape [2, 4] : tensor<8xi32> into tensor<2x4xi32>
        %w = arith.addi %e, %x : tensor<2x4xi32>
        %c = tensor.collapse_shape %w [[0, 1]] : tensor<2x4xi32> into tensor<8xi32>
        scf.forall.in_parallel {{
          tensor.parallel_insert_slice %c into %out[%i] [8] [1] : tensor<8xi32> into tensor<{1}xi32>
        }
      }
      return %r : tensor<{1}xi32>
    })",
                       start, size);
}

TEST(ForallDestination, ExpandsOnlyWhenTilesStayBoxes) {
  auto expand = [](int start, int size) {
    return transform("sf-expand-forall-destination",
                     forallWithReshapedTile(start, size));
  };
  EXPECT_THAT(expand(4, 20), HasSubstr("-> (tensor<5x4xi32>)"));
  EXPECT_THAT(expand(2, 20), HasSubstr("-> (tensor<20xi32>)"));
  EXPECT_THAT(expand(0, 18), HasSubstr("-> (tensor<18xi32>)"));
}

std::string reduction(StringRef shape, StringRef indices, StringRef combine,
                      StringRef attributes = "") {
  return llvm::formatv(R"(
    func.func @main(%x: tensor<{0}xi32>, %init: tensor<i32>) -> tensor<i32> {{
      %r = linalg.generic {{indexing_maps = [affine_map<(k) -> ({1})>, affine_map<(k) -> ()>],
                           iterator_types = ["reduction"] {3}}
          ins(%x : tensor<{0}xi32>) outs(%init : tensor<i32>) {{
      ^bb0(%in: i32, %acc: i32):
        %next = {2} : i32
        linalg.yield %next : i32
      } -> tensor<i32>
      return %r : tensor<i32>
    })",
                       shape, indices, combine, attributes);
}

constexpr StringLiteral kSum = "arith.addi %acc, %in";

TEST(ReductionDim, SplitsTheLoopAndItsLanesTogether) {
  StringRef passes =
      "sf-plan-reductions{lanes=64},sf-expand-reduction-dim{widths=8}";
  EXPECT_THAT(transform(passes, reduction("16384", "k", kSum)),
              AllOf(HasSubstr("tensor<2048x8xi32>"),
                    HasSubstr("sf.lanes = array<i64: 64, 1>"),
                    Not(HasSubstr("sf.opaque"))));
  EXPECT_THAT(transform(passes, reduction("12", "k", kSum)),
              HasSubstr("tensor<3x4xi32>"));
  for (const std::string &whole :
       {reduction("16384x1x1", "k, 0, 0", kSum), reduction("15", "k", kSum)})
    EXPECT_THAT(transform(passes, whole),
                AllOf(HasSubstr("sf.lanes = array<i64: 64>"),
                      Not(HasSubstr("expand_shape"))));
}

TEST(ReductionDim, KeepsThePlanOfAnOpThatUpstreamDoesNotExpand) {
  EXPECT_THAT(transform("sf-expand-reduction-dim{widths=2}", R"(
    func.func @main(%x: tensor<1x?x2xi32>, %y: tensor<1x1xi32>) -> tensor<1x1xi32> {
      %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (j, i)>], iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%x : tensor<1x?x2xi32>) outs(%y : tensor<1x1xi32>) attrs = {sf.lanes = array<i64: 1, 1, 2>, sf.wave_tile = array<i64: 0, 0, 0>} {
      ^bb0(%in: i32, %acc: i32):
        %sum = arith.addi %acc, %in : i32
        linalg.yield %sum : i32
      } -> tensor<1x1xi32>
      return %r : tensor<1x1xi32>
    })"),
              HasSubstr("sf.lanes = array<i64: 1, 1, 2>"));
}

TEST(ReductionDim, LeavesOrderedReductionsAlone) {
  for (StringRef combine : {"arith.subi %in, %acc", "arith.addi %acc, %acc",
                            "arith.addi %acc, %in overflow<nsw>"})
    EXPECT_THAT(transform("sf-plan-reductions", reduction("8", "k", combine)),
                AllOf(HasSubstr("linalg.generic"), Not(HasSubstr("sf.lanes"))));
}

TEST(ReductionDim, LanesMustMatchTheLoops) {
  EXPECT_THAT(
      transform("sf-expand-reduction-dim{widths=1}",
                reduction("8", "k", kSum, ", sf.lanes = array<i64: 4, 1>")),
      HasSubstr("has 1 loops, but sf.lanes has 2 entries"));
}

TEST(LaneBasis, HasFillersAndUnitDims) {
  std::optional<LaneBasis> basis = rules::laneBasis({{4, 1, 2}, {1, 0, 16}});
  ASSERT_TRUE(basis);
  EXPECT_THAT(basis->sizes, ElementsAre(2, 4, 4, 1));
  EXPECT_THAT(basis->results, ElementsAre(3, 4, 1));
  EXPECT_FALSE(rules::laneBasis({{4, 2}, {1, 6}}));
}

TEST(LaneBasis, AgreesWithDivAndMod) {
  // Every layout of three dims with sizes 1 to 3 and strides 0 to 6.
  constexpr int kChoices = 3 * 7;
  int converted = 0;
  for (int code = 0; code < kChoices * kChoices * kChoices; ++code) {
    LaneLayout layout;
    for (int dim = 0, rest = code; dim < 3; ++dim, rest /= kChoices) {
      layout.sizes.push_back(1 + rest % 3);
      layout.strides.push_back(rest % kChoices / 3);
    }
    std::optional<LaneBasis> basis = rules::laneBasis(layout);
    if (!basis)
      continue;
    ++converted;
    for (int64_t id = 0; id < 128; ++id)
      for (auto [size, stride, result] :
           llvm::zip(layout.sizes, layout.strides, basis->results))
        ASSERT_EQ(
            id / llvm::product_of(ArrayRef(basis->sizes).drop_front(result)) %
                basis->sizes[result - 1],
            stride == 0 ? 0 : id / stride % size);
  }
  EXPECT_GT(converted, 100);
}

TEST(LaneBasis, OnlyLoopsThatRunOnceAreRemoved) {
  auto loopTo = [](int end) {
    return transform("sf-remove-one-trip-loops", llvm::formatv(R"(
      func.func @main(%id: index, %out: memref<8xindex>) {{
        %end = arith.constant {0} : index
        %four = arith.constant 4 : index
        %lane:2 = affine.delinearize_index %id into (4) : index, index
        scf.for %i = %lane#1 to %end step %four {{
          memref.store %id, %out[%i] : memref<8xindex>
        }
        return
      })",
                                                               end)
                                                     .str());
  };
  EXPECT_THAT(loopTo(4),
              AllOf(HasSubstr("%arg1[%0#1]"), Not(HasSubstr("scf.for"))));
  EXPECT_THAT(loopTo(3), HasSubstr("scf.for"));
  EXPECT_THAT(loopTo(5), HasSubstr("scf.for"));
}

std::string matmul(StringRef input, StringRef result, StringRef cast = "") {
  return llvm::formatv(R"(
    func.func @main(%a: tensor<255x513x{0}>, %b: tensor<513x16x{0}>, %c: tensor<255x16x{1}>) -> tensor<255x16x{1}> {{
      %r = linalg.matmul {2} ins(%a, %b : tensor<255x513x{0}>, tensor<513x16x{0}>)
                         outs(%c : tensor<255x16x{1}>) -> tensor<255x16x{1}>
      return %r : tensor<255x16x{1}>
    })",
                       input, result, cast);
}

TEST(Swizzle, EachOperandGetsItsPermutation) {
  EXPECT_THAT(
      transform("linalg-generalize-named-ops,sf-plan-contractions{packed},"
                "sf-swizzle-operands",
                matmul("f32", "f32")),
      AllOf(HasSubstr("tensor<256x516xf32> -> tensor<16x129x16x4xf32>"),
            HasSubstr("16x129x4x16x1x1xf32>) permutation = [0, 1, 4, 2, 5, 3]"),
            HasSubstr("16x1x4x16x4x1xf32>) permutation = [0, 1, 2, 4, 3, 5]"),
            HasSubstr("linalg.unpack"), Not(HasSubstr("sf.swizzle"))));
}

TEST(Swizzle, OnlyTheInstructionsOwnTypesArePlanned) {
  StringRef passes =
      "linalg-generalize-named-ops,sf-plan-contractions{chip=gfx1100}";
  EXPECT_THAT(transform(passes, matmul("i8", "i32")), HasSubstr("v_wmma_i32"));
  for (const std::string &other :
       {matmul("f32", "f32"), matmul("f16", "f16"),
        matmul("i8", "i32", "{cast = #linalg.type_fn<cast_unsigned>}")})
    EXPECT_THAT(transform(passes, other),
                AllOf(HasSubstr("linalg.generic"), Not(HasSubstr("sf.mma"))));
}

TEST(Results, AreCopiedUnlessFreshAndDistinct) {
  std::string program = transform("sf-copy-borrowed-results", R"(
    func.func @main(%x: memref<4xi8>) -> (memref<4xi8>, memref<4xi8>, memref<4xi8>) {
      %fresh = memref.alloc() : memref<4xi8>
      return %fresh, %fresh, %x : memref<4xi8>, memref<4xi8>, memref<4xi8>
    })");
  EXPECT_THAT(program, AllOf(HasSubstr("memref.copy %alloc, %alloc_0"),
                             HasSubstr("memref.copy %arg0, %alloc_1"),
                             HasSubstr("return %alloc, %alloc_0, %alloc_1")));
}

TEST(IgnoredInputs, AreNotRead) {
  auto lower = [](const std::string &plan, const std::string &last) {
    return transform(
        "linalg-generalize-named-ops,linalg-fold-unit-extent-dims," + plan +
            "sf-tile-to-blocks,one-shot-bufferize,"
            "sf-tile-to-threads," +
            last,
        R"(
      func.func @main(%x: tensor<1x2x1x2xf32>, %window: tensor<2x1xi8>, %init: tensor<1x1x1x2xf32>) -> tensor<1x1x1x2xf32> {
        %r = linalg.pooling_nhwc_max ins(%x, %window : tensor<1x2x1x2xf32>, tensor<2x1xi8>) outs(%init : tensor<1x1x1x2xf32>) -> tensor<1x1x1x2xf32>
        return %r : tensor<1x1x1x2xf32>
      })");
  };
  EXPECT_THAT(lower("sf-plan-reductions{lanes=2},",
                    "sf-map-to-gpu,sf-distribute-reductions"),
              AllOf(HasSubstr("gpu.shuffle"),
                    Not(testing::ContainsRegex("memref.load[^\n]*xi8"))));
  EXPECT_THAT(lower("", "sf-vectorize"),
              AllOf(HasSubstr("vector.multi_reduction"),
                    Not(testing::ContainsRegex("transfer_read[^\n]*xi8"))));
}

TEST(Unsupported, IsToldApartFromOtherErrors) {
  EXPECT_TRUE(isUnsupported(transform("sf-check-host", R"(
    func.func @main(%x: f32) -> f32 {
      %r = arith.addf %x, %x : f32
      return %r : f32
    })")));
  std::string needsLibrary = transform("sf-compile-kernels", R"(
    gpu.module @kernels {
      llvm.func @__ocml_tanh_f32(f32) -> f32
      llvm.func @kernel(%x: f32) attributes {rocdl.kernel} {
        %r = llvm.call @__ocml_tanh_f32(%x) : (f32) -> f32
        llvm.return
      }
    })");
  EXPECT_TRUE(isUnsupported(needsLibrary));
  EXPECT_THAT(needsLibrary, HasSubstr("__ocml_tanh_f32"));

  std::string badOption =
      transform("sf-compile-kernels{opt-level=4}", "gpu.module @kernels {}");
  EXPECT_THAT(badOption, HasSubstr("opt-level must be from 0 to 3"));
  EXPECT_FALSE(isUnsupported(badOption));
}

TEST(CompileKernels, GivesTheBackEndNoModuleThatBreaksItsRules) {
  std::string error = transform("sf-compile-kernels", R"(
    gpu.module @kernels {
      llvm.func @k() attributes {gpu.kernel, rocdl.kernel} {
        %one = llvm.mlir.constant(1 : i32) : i32
        %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
        llvm.return
      }
    })");
  EXPECT_TRUE(isUnsupported(error)) << error;
  EXPECT_THAT(error, HasSubstr("addrspace(5)"));
}

} // namespace
} // namespace shapefuzz
