#include "oracle/prover/prover.h"

#include "core/program.h"
#include "oracle/prover/benchmark/problems.h"
#include "oracle/prover/confirmation.h"
#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using testing::Contains;
using testing::HasSubstr;

class ProverTest : public testing::Test {
protected:
  mlir::func::FuncOp parse(const std::string &text) {
    llvm::Expected<Program> program = parseProgram(text, *context);
    if (!program)
      throw std::runtime_error(llvm::toString(program.takeError()));
    programs.push_back(std::move(*program));
    return llvm::cantFail(findFunction(*programs.back(), "main"));
  }

  /// Each body defines `%r`.
  std::pair<mlir::func::FuncOp, mlir::func::FuncOp>
  parse(const std::string &signature, const std::string &before,
        const std::string &after) {
    auto wrap = [&](const std::string &body) {
      return parse("func.func @main" + signature + " {\n" +
                   "%c0 = arith.constant 0 : index\n"
                   "%c1 = arith.constant 1 : index\n"
                   "%c4 = arith.constant 4 : index\n" +
                   body + "\nreturn %r : " +
                   signature.substr(signature.rfind("->") + 2) + "\n}");
    };
    return {wrap(before), wrap(after)};
  }

  Proof prove(const std::string &signature, const std::string &before,
              const std::string &after) {
    auto [first, second] = parse(signature, before, after);
    return prover.prove(first, second);
  }

  std::unique_ptr<mlir::MLIRContext> context = createContext();
  std::vector<Program> programs;
  Prover prover;
};

/// A right rewrite. Putting `flaw` for `sound` in it makes it wrong.
struct Rewrite {
  const char *name;
  const char *signature;
  const char *before;
  const char *after;
  const char *sound;
  const char *flaw;
  /// Whether the counterexample is small enough for the interpreter.
  bool hasInputs = true;
};

// clang-format off
const std::vector<Rewrite> kRewrites = {
{"RoundedSum", "(%x: index) -> index",
 R"(%t = affine.apply affine_map<()[s] -> ((s floordiv 6) * 6 - 1)>()[%x]
    %r = affine.apply affine_map<()[s, t] -> (s + t)>()[%x, %t])",
 "%r = affine.apply affine_map<()[s] -> (s * 2 - s mod 6 - 1)>()[%x]",
 "s * 2 - s mod 6 - 1", "s mod 6"},
{"CastRoundTrip", "(%x: index) -> index",
 R"(%s = arith.index_castui %x : index to i16
    %r = arith.index_castui %s : i16 to index)",
 R"(%m = arith.constant 65535 : index
    %r = arith.andi %x, %m : index)", "65535", "-1"},
{"SignedHalf", "(%x: i32) -> i32",
 R"(%two = arith.constant 2 : i32
    %r = arith.floordivsi %x, %two : i32)",
 R"(%one = arith.constant 1 : i32
    %r = arith.shrsi %x, %one : i32)", "shrsi", "shrui"},
{"OverflowFlags", "(%x: i8, %y: i8) -> i8",
 "%r = arith.addi %x, %y overflow<nsw> : i8",
 "%r = arith.addi %y, %x overflow<none> : i8", "none", "nuw"},
{"DynamicBasis", "(%x: index, %m: index, %n: index) -> index",
 "%a, %r, %b = affine.delinearize_index %x into (%m, %n) : index, index, index",
 "%r = affine.apply affine_map<(x)[m, n] -> ((x mod (m * n)) floordiv n)>(%x)[%m, %n]",
 "floordiv n", "floordiv m"},
{"DisjointRoundTrip", "(%i: index, %j: index, %n: index) -> index",
 R"(%x = affine.linearize_index disjoint [%i, %j] by (%n) : index
    %a, %r = affine.delinearize_index %x into (%n) : index, index)",
 "%r = arith.addi %j, %c0 : index", "%j", "%i"},
{"LinearizeAsSum", "(%i: index, %j: index, %k: index) -> index",
 "%r = affine.linearize_index [%i, %j, %k] by (4, 4) : index",
 R"(%c16 = arith.constant 16 : index
    %a = arith.muli %i, %c16 overflow<nsw> : index
    %b = arith.muli %j, %c4 overflow<nsw> : index
    %s = arith.addi %a, %k overflow<nsw> : index
    %r = arith.addi %s, %b overflow<nsw> : index)", "%j, %c4", "%j, %c1"},
{"ThreadIdRange", "() -> index",
 R"(%t = gpu.thread_id x upper_bound 64
    %r = affine.apply affine_map<(t) -> (t mod 64)>(%t))",
 R"(%t = gpu.thread_id x
    %r = affine.min affine_map<(t) -> (t, 63)>(%t))", "63", "62", false},
{"LoopRange", "(%m: memref<64xindex>, %n: index) -> index",
 R"(%r = scf.for %i = %c0 to %n step %c4 iter_args(%s = %c0) -> index {
      %k = affine.apply affine_map<(i) -> (i mod 4 + i floordiv 4)>(%i)
      memref.store %i, %m[%k] : memref<64xindex>
      scf.yield %k : index })",
 R"(%r = scf.for %i = %c0 to %n step %c4 iter_args(%s = %c0) -> index {
      %k = arith.divui %i, %c4 : index
      memref.store %i, %m[%k] : memref<64xindex>
      scf.yield %k : index })", "divui", "remui"},
{"NarrowedLoopCounter", "(%n: index) -> index",
 R"(%end = arith.minsi %n, %c4 : index
    %r = scf.for %i = %c0 to %end step %c1 iter_args(%s = %n) -> index {
      %next = arith.addi %s, %i : index
      scf.yield %next : index })",
 R"(%capped = arith.minsi %n, %c4 : index
    %end = arith.maxsi %capped, %c0 : index
    %from = arith.index_cast %c0 : index to i8
    %to = arith.index_cast %end : index to i8
    %by = arith.index_cast %c1 : index to i8
    %r = scf.for %j = %from to %to step %by iter_args(%s = %n) -> index : i8 {
      %i = arith.index_cast %j : i8 to index
      %next = arith.addi %s, %i : index
      scf.yield %next : index })", "index_cast %end", "index_cast %capped"},
{"NarrowedCounterHasRoomForItsLastStep", "(%n: i8) -> index",
 R"(%from = arith.constant 0 : i32
    %by = arith.constant 100 : i32
    %capped = arith.constant 100 : i8
    %end = arith.minsi %n, %capped : i8
    %to = arith.extsi %end : i8 to i32
    %r = scf.for %i = %from to %to step %by iter_args(%s = %c0) -> index : i32 {
      scf.yield %c4 : index })",
 R"(%from = arith.constant 0 : i8
    %by = arith.constant 100 : i8
    %to = arith.minsi %n, %by : i8
    %r = scf.for %i = %from to %to step %by iter_args(%s = %c0) -> index : i8 {
      scf.yield %c4 : index })", "minsi %n, %by", "minsi %n, %n"},
{"ForallWithoutCounters", "(%x: tensor<2xi32>, %y: tensor<2xi32>) -> tensor<2xi32>",
 R"(%r = scf.forall () in () shared_outs(%o = %y) -> tensor<2xi32> {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %x into %o[0] [2] [1] : tensor<2xi32> into tensor<2xi32> } })",
 "%r = tensor.insert_slice %x into %y[0] [2] [1] : tensor<2xi32> into tensor<2xi32>",
 "%x into %y", "%y into %x"},
{"NewDivisionByZero", "(%x: index) -> index",
 "%r = arith.addi %x, %c0 : index",
 R"(%unused = arith.divui %c4, %c1 : index
    %r = arith.addi %x, %c0 : index)", "%c4, %c1", "%c4, %x"},
{"DynamicReshapes", "(%x: tensor<?x?x?xi32>, %h: index, %w: index) -> tensor<?xi32>",
 R"(%l = tensor.collapse_shape %x [[0, 1, 2]] : tensor<?x?x?xi32> into tensor<?xi32>
    %e = tensor.expand_shape %l [[0, 1]] output_shape [%h, %w] : tensor<?xi32> into tensor<?x?xi32>
    %r = tensor.collapse_shape %e [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>)",
 R"(%n = tensor.dim %x, %c0 : tensor<?x?x?xi32>
    %t = linalg.transpose ins(%x : tensor<?x?x?xi32>) outs(%x : tensor<?x?x?xi32>) permutation = [0, 1, 2]
    %r = tensor.collapse_shape %t [[0, 1, 2]] : tensor<?x?x?xi32> into tensor<?xi32>)",
 "= [0, 1, 2]", "= [0, 2, 1]"},
{"DynamicPackAndUnpack", "(%x: tensor<?x?xf32>, %p: f32, %e: tensor<?x?x8xf32>) -> tensor<?x?xf32>",
 R"(%t = linalg.pack %x padding_value(%p : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [8] into %e : tensor<?x?xf32> -> tensor<?x?x8xf32>
    %r = linalg.unpack %t outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [8] into %x : tensor<?x?x8xf32> -> tensor<?x?xf32>)",
 "%r = linalg.copy ins(%x : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) -> tensor<?x?xf32>",
 "copy ins(%x : tensor<?x?xf32>)", "fill ins(%p : f32)"},
{"HugePadAsConcat", "(%x: tensor<100000x100000xf32>, %p: f32) -> tensor<100000x100003xf32>",
 R"(%r = tensor.pad %x low[0, 3] high[0, 0] { ^bb0(%i: index, %j: index): tensor.yield %p : f32 }
      : tensor<100000x100000xf32> to tensor<100000x100003xf32>)",
 R"(%s = tensor.splat %p : tensor<100000x3xf32>
    %r = tensor.concat dim(1) %s, %x : (tensor<100000x3xf32>, tensor<100000x100000xf32>) -> tensor<100000x100003xf32>)",
 "%s, %x : (tensor<100000x3xf32>, tensor<100000x100000xf32>)",
 "%x, %s : (tensor<100000x100000xf32>, tensor<100000x3xf32>)", false},
{"HugeElementwiseThroughTranspose", "(%x: tensor<99991x99991xf32>) -> tensor<99991x99991xf32>",
 R"(%t = linalg.transpose ins(%x : tensor<99991x99991xf32>) outs(%x : tensor<99991x99991xf32>) permutation = [1, 0]
    %r = math.sqrt %t : tensor<99991x99991xf32>)",
 R"(%r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<99991x99991xf32>) outs(%x : tensor<99991x99991xf32>) {
      ^bb0(%a: f32, %b: f32):
        %e = math.sqrt %a : f32
        linalg.yield %e : f32 } -> tensor<99991x99991xf32>)", "sqrt %a", "sqrt %b", false},
{"DynamicMemRefViews", "(%m: memref<?x?xi32>, %i: index, %j: index) -> i32",
 R"(%v = memref.subview %m[1, %j] [4, 1] [3, 1] : memref<?x?xi32> to memref<4xi32, strided<[?], offset: ?>>
    %r = memref.load %v[%i] : memref<4xi32, strided<[?], offset: ?>>)",
 R"(%k = affine.apply affine_map<(i) -> (i * 3 + 1)>(%i)
    %r = memref.load %m[%k, %j] : memref<?x?xi32>)", "3 + 1", "3"},
{"WritesThroughViews", "(%m: memref<4x6xi32>, %s: memref<2x3xi32>) -> index",
 R"(%v = memref.subview %m[1, 0] [2, 3] [1, 2] : memref<4x6xi32> to memref<2x3xi32, strided<[6, 2], offset: 6>>
    memref.copy %s, %v : memref<2x3xi32> to memref<2x3xi32, strided<[6, 2], offset: 6>>
    %r = arith.constant 0 : index)",
 R"(%o = arith.constant 6 : index
    %v = memref.reinterpret_cast %m to offset: [%o], sizes: [2, 3], strides: [6, 2] : memref<4x6xi32> to memref<2x3xi32, strided<[6, 2], offset: ?>>
    linalg.copy ins(%s : memref<2x3xi32>) outs(%v : memref<2x3xi32, strided<[6, 2], offset: ?>>)
    %r = arith.constant 0 : index)", "constant 6", "constant 7"},
{"VectorShapes", "(%v: vector<2x6xi8>) -> vector<3xi8>",
 R"(%s = vector.shape_cast %v : vector<2x6xi8> to vector<4x3xi8>
    %r = vector.extract %s[3] : vector<3xi8> from vector<4x3xi8>)",
 R"(%s = vector.extract %v[1] : vector<6xi8> from vector<2x6xi8>
    %r = vector.shuffle %s, %s [3, 10, 5] : vector<6xi8>, vector<6xi8>)", "10", "9"},
{"DynamicTilesCover", "(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32>",
 "%r = linalg.copy ins(%x : tensor<?xi32>) outs(%y : tensor<?xi32>) -> tensor<?xi32>",
 R"(%n = tensor.dim %x, %c0 : tensor<?xi32>
    %r = scf.forall (%i) = (0) to (%n) step (48) shared_outs(%o = %y) -> tensor<?xi32> {
      %w = affine.min affine_map<(i)[n] -> (48, n - i)>(%i)[%n]
      %t = tensor.extract_slice %x[%i] [%w] [1] : tensor<?xi32> to tensor<?xi32>
      scf.forall.in_parallel { tensor.parallel_insert_slice %t into %o[%i] [%w] [1] : tensor<?xi32> into tensor<?xi32> } })",
 "(48, n - i)", "(11, n - i)"},
{"HugeTilesDoNotOverlap", "(%x: tensor<10000000000xindex>) -> tensor<10000000000xindex>",
 R"(%r = tensor.generate { ^bb0(%i: index):
      %t = arith.divui %i, %c4 : index
      tensor.yield %t : index } : tensor<10000000000xindex>)",
 R"(%r = scf.forall (%i) in (2500000000) shared_outs(%o = %x) -> tensor<10000000000xindex> {
      %at = arith.muli %i, %c4 : index
      %w = affine.min affine_map<(i) -> (4, 10000000000 - i)>(%at)
      %t = tensor.splat %i[%w] : tensor<?xindex>
      scf.forall.in_parallel { tensor.parallel_insert_slice %t into %o[%at] [%w] [1] : tensor<?xindex> into tensor<10000000000xindex> } })",
 "(4, ", "(5, ", false},
{"LanesCover", "(%x: tensor<16x16xf16>, %y: tensor<16x16xf16>) -> tensor<16x16xf16>",
 "%r = tensor.cast %x : tensor<16x16xf16> to tensor<16x16xf16>",
 R"(%r = scf.forall (%lane) in (64) shared_outs(%o = %y) -> tensor<16x16xf16> {
      %i = affine.apply affine_map<(l) -> (((l floordiv 16) mod 4) * 4)>(%lane)
      %j = affine.apply affine_map<(l) -> (l mod 16)>(%lane)
      %t = tensor.extract_slice %x[%i, %j] [4, 1] [1, 1] : tensor<16x16xf16> to tensor<4xf16>
      scf.forall.in_parallel { tensor.parallel_insert_slice %t into %o[%i, %j] [4, 1] [1, 1] : tensor<4xf16> into tensor<16x16xf16> } })",
 "floordiv 16", "floordiv 4"},
{"OperandOfOpaqueOp", "(%a: tensor<24x24xf32>, %c: tensor<24x24xf32>) -> tensor<24x24xf32>",
 "%r = linalg.matmul ins(%a, %a : tensor<24x24xf32>, tensor<24x24xf32>) outs(%c : tensor<24x24xf32>) -> tensor<24x24xf32>",
 R"(%t = linalg.transpose ins(%a : tensor<24x24xf32>) outs(%c : tensor<24x24xf32>) permutation = [0, 1]
    %r = linalg.matmul ins(%a, %t : tensor<24x24xf32>, tensor<24x24xf32>) outs(%c : tensor<24x24xf32>) -> tensor<24x24xf32>)",
 "[0, 1]", "[1, 0]"},
{"UnrolledReduction", "(%x: tensor<4xi32>, %s: tensor<i32>) -> i32",
 R"(%t = linalg.reduce { arith.addi } ins(%x : tensor<4xi32>) outs(%s : tensor<i32>) dimensions = [0]
    %r = tensor.extract %t[] : tensor<i32>)",
 R"(%first = tensor.extract %s[] : tensor<i32>
    %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%sum = %first) -> i32 {
      %e = tensor.extract %x[%i] : tensor<4xi32>
      %next = arith.addi %e, %sum : i32
      scf.yield %next : i32 })", "%i = %c0", "%i = %c1"},
};
// clang-format on

class RewriteTest : public ProverTest,
                    public testing::WithParamInterface<size_t> {};

TEST_P(RewriteTest, IsProvedAndItsTwinRefuted) {
  const Rewrite &rewrite = kRewrites[GetParam()];
  Proof proof = prove(rewrite.signature, rewrite.before, rewrite.after);
  EXPECT_EQ(proof.verdict, ProofVerdict::Proved)
      << proof.reason << proof.counterexample.value_or(Counterexample{}).str();
  EXPECT_FALSE(proof.bounded);

  std::string twin = rewrite.after;
  twin.replace(twin.find(rewrite.sound), strlen(rewrite.sound), rewrite.flaw);
  proof = prove(rewrite.signature, rewrite.before, twin);
  ASSERT_EQ(proof.verdict, ProofVerdict::Refuted) << proof.reason;
  EXPECT_EQ(proof.counterexample->inputs.has_value(), rewrite.hasInputs);
  EXPECT_NE(proof.counterexample->expected, proof.counterexample->actual);
}

INSTANTIATE_TEST_SUITE_P(All, RewriteTest,
                         testing::Range<size_t>(0, kRewrites.size()),
                         [](const auto &test) {
                           return std::string(kRewrites[test.param].name);
                         });

TEST_F(ProverTest, DecidesRandomProblems) {
  for (const ProblemFamily &family : problemFamilies())
    for (uint64_t seed = 0; seed < 60; ++seed) {
      std::mt19937_64 random(seed);
      Problem problem = family.draw(random);
      Proof proof = prover.prove(parse(problem.before), parse(problem.after));
      EXPECT_EQ(proof.verdict, family.isEquivalent ? ProofVerdict::Proved
                                                   : ProofVerdict::Refuted)
          << problem.before << problem.after << proof.reason;
      EXPECT_FALSE(proof.bounded);
    }
}

TEST_F(ProverTest, NamesTheOneElementOfAHugeTensor) {
  Proof proof = prove(
      "(%x: tensor<100000x100000xi32>) -> tensor<100000x100000xi32>",
      "%r = tensor.cast %x : tensor<100000x100000xi32> to "
      "tensor<100000x100000xi32>",
      "%i = arith.constant 77777 : index\n%v = arith.constant -5 : i32\n"
      "%r = tensor.insert %v into %x[%i, %c4] : tensor<100000x100000xi32>");
  ASSERT_TRUE(proof.counterexample) << proof.reason;
  EXPECT_EQ(proof.counterexample->index, (Shape{77777, 4}));
  EXPECT_EQ(proof.counterexample->actual, "-5");
  EXPECT_THAT(proof.counterexample->arguments,
              Contains(HasSubstr("[77777, 4]")));
}

TEST_F(ProverTest, ReassociatedFloatsAreNeitherProvedNorRefuted) {
  for (std::string type : {"f32", "tensor<100000x100000xf32>"}) {
    auto sum = [&](const std::string &inner, const std::string &outer) {
      return llvm::formatv(
                 "%t = arith.addf %b, {0} : {2}\n%r = arith.addf %t, {1} : {2}",
                 inner, outer, type)
          .str();
    };
    Proof proof =
        prove(llvm::formatv("(%a: {0}, %b: {0}, %c: {0}) -> {0}", type),
              sum("%a", "%c"), sum("%c", "%a"));
    EXPECT_EQ(proof.verdict, ProofVerdict::Unknown);
    EXPECT_THAT(proof.reason, HasSubstr("confirmed no difference"));
  }
}

TEST_F(ProverTest, ABoundedProofIsNoProof) {
  // Within the bound no product wraps around; beyond it the solver gives up.
  Proof proof = prove(
      "(%x: index, %y: index) -> index",
      R"(%s = affine.apply affine_map<()[x, y] -> (x * x * x * y)>()[%x, %y]
                         %p = affine.apply affine_map<()[x] -> (x * x + 1)>()[%x]
                         %t = affine.apply affine_map<()[s, p] -> (s mod p)>()[%s, %p]
                         %u = affine.apply affine_map<()[t, x, y] -> (t + x * y)>()[%t, %x, %y]
                         %r = affine.apply affine_map<()[u, p] -> (u mod p)>()[%u, %p])",
      "%r = arith.constant 0 : index");
  EXPECT_EQ(proof.verdict, ProofVerdict::Unknown);
  EXPECT_TRUE(proof.bounded);
  EXPECT_THAT(proof.reason, HasSubstr("between -64 and 64"));
}

TEST_F(ProverTest, StaticSizesCountTowardsTheLimitOnElements) {
  for (const char *type : {"tensor<?x1x1024xi8>", "tensor<?x?x1024xi8>"}) {
    std::string dims = llvm::formatv("%a = tensor.dim %x, %c0 : {0}\n"
                                     "%b = tensor.dim %x, %c1 : {0}\n"
                                     "%n = arith.muli %a, %b : index\n"
                                     "%k = arith.constant 1024 : index\n",
                                     type);
    Proof proof = prove(llvm::formatv("(%x: {0}) -> index", type),
                        dims + "%r = arith.addi %n, %c0 : index",
                        dims + "%all = arith.muli %n, %k : index\n"
                               "%r = arith.divsi %all, %k : index");
    EXPECT_EQ(proof.verdict, ProofVerdict::Proved) << type << proof.reason;
    EXPECT_FALSE(proof.bounded);
    EXPECT_THAT(proof.assumptions, Contains(HasSubstr("2^56")));
  }
}

TEST_F(ProverTest, NegativePaddingIsUndefined) {
  const std::string pad = R"(%p = tensor.pad %x low[0] high[%n] {
    ^bb0(%i: index):
      tensor.yield %i : index
    } : tensor<4xindex> to tensor<?xindex>
    %d = tensor.dim %p, %c0 : tensor<?xindex>
    )";
  Proof proof = prove("(%x: tensor<4xindex>, %n: index) -> index",
                      pad + "%r = arith.addi %n, %c0 : index",
                      pad + "%r = arith.maxsi %n, %c0 : index");
  EXPECT_EQ(proof.verdict, ProofVerdict::Proved) << proof.reason;
}

TEST_F(ProverTest, AComputedShapeIsNoLargerThanAGivenOne) {
  for (const char *huge : {"tensor.empty(%n) : tensor<?xi32>",
                           "tensor.splat %x[%n] : tensor<?xi32>",
                           R"(tensor.pad %t low[%n] high[0] {
           ^bb0(%i: index):
             tensor.yield %x : i32
           } : tensor<4xi32> to tensor<?xi32>)"}) {
    std::string size = std::string("%h = ") + huge + R"(
      %d = tensor.dim %h, %c0 : tensor<?xi32>
      %more = arith.addi %d, %c1 : index
      %c9 = arith.constant 9 : index
      )";
    auto verdictOn = [&](const std::string &least) {
      return prove("(%t: tensor<4xi32>, %x: i32, %n: index) -> index",
                   size + "%r = arith.addi %more, %c0 : index",
                   llvm::formatv("{0}%r = arith.maxsi %more, {1} : index", size,
                                 least))
          .verdict;
    };
    EXPECT_EQ(verdictOn("%c0"), ProofVerdict::Proved) << huge;
    EXPECT_EQ(verdictOn("%c9"), ProofVerdict::Refuted) << huge;
  }
}

TEST_F(ProverTest, SizesThatDisagreeInAnEmptyOpAreNoCounterexample) {
  auto copyAs = [](const char *type) {
    return llvm::formatv(R"(
      %in = tensor.cast %t : tensor<?x?xi32> to {0}
      %r = linalg.copy ins(%in : {0}) outs(%out : tensor<?x2xi32>) -> tensor<?x2xi32>)",
                         type)
        .str();
  };
  auto [before, after] =
      parse("(%t: tensor<?x?xi32>, %out: tensor<?x2xi32>) -> tensor<?x2xi32>",
            copyAs("tensor<?x?xi32>"), copyAs("tensor<?x2xi32>"));
  ElementType i32{.width = 32};
  Candidate empty{{{i32, {0, 3}}, {i32, {0, 2}}}};
  EXPECT_FALSE(
      llvm::cantFail(confirmByInterpreter(before, after, empty, 1000)));
}

// The second argument is small enough for the interpreter, or is not.
TEST_F(ProverTest, ASpeculatedCastRefutesOnlyWhereItsResultIsUsed) {
  const std::string cast =
      "%fixed = tensor.cast %t : tensor<?xi32> to tensor<4xi32>\n";
  const std::string read = "%e = tensor.extract %fixed[%c0] : tensor<4xi32>\n";
  auto branch = [](const std::string &body) {
    return "%r = scf.if %c -> i32 {\n" + body +
           "scf.yield %e : i32 } else { scf.yield %x : i32 }";
  };
  for (const char *size : {"2", "4000000"}) {
    std::string signature =
        llvm::formatv("(%t: tensor<?xi32>, %other: tensor<{0}xi32>, %c: i1, "
                      "%x: i32) -> i32",
                      size);
    EXPECT_NE(
        prove(signature, branch(cast + read), cast + branch(read)).verdict,
        ProofVerdict::Refuted);
    EXPECT_EQ(prove(signature, branch(cast + read),
                    cast + read + "%r = arith.select %c, %e, %x : i32")
                  .verdict,
              ProofVerdict::Refuted);
  }
}

TEST_F(ProverTest, AStepMayOverflowAndSaysSo) {
  auto [before, after] =
      parse("(%x: index) -> index", "%r = arith.addi %x, %c0 : index",
            R"(%t = affine.apply affine_map<(x) -> (x * 6)>(%x)
               %r = affine.apply affine_map<(t) -> (t floordiv 6)>(%t))");
  EXPECT_EQ(prover.prove(before, after).verdict, ProofVerdict::Refuted);
  std::optional<Proof> step = prover.proveStep(before, after);
  ASSERT_TRUE(step);
  EXPECT_THAT(step->assumptions, Contains(HasSubstr("overflows")));
}

TEST_F(ProverTest, DoesNotApplyToOpsWithoutPartners) {
  const char *signature = "(%m: memref<4xi32>, %v: i32) -> i32";
  const std::string load = "%r = memref.load %m[%c0] : memref<4xi32>\n";
  const std::string store = "memref.store %v, %m[%c0] : memref<4xi32>\n";
  auto [before, after] = parse(signature, store + "gpu.barrier\n" + load,
                               load + store + "gpu.barrier");
  EXPECT_FALSE(prover.proveStep(before, after));
  EXPECT_EQ(prover.prove(before, after).verdict, ProofVerdict::Refuted);
  Proof proof = prove(signature, store + "gpu.barrier\n" + load,
                      store + load + "gpu.barrier");
  EXPECT_EQ(proof.verdict, ProofVerdict::Unknown);
  EXPECT_THAT(proof.reason, HasSubstr("'memref.load'"));
}

TEST_F(ProverTest, ACallIsEqualOnlyIfItsCalleeIs) {
  auto calling = [&](const std::string &op) {
    return parse("func.func @f(%x: i8) -> i8 { %r = " + op +
                 " %x, %x : i8\nreturn %r : i8 }\n"
                 "func.func @main(%x: i8) -> i8 { %r = call @f(%x) : (i8) -> "
                 "i8\nreturn %r : i8 }");
  };
  EXPECT_EQ(prover.prove(calling("arith.addi"), calling("arith.addi")).verdict,
            ProofVerdict::Proved);
  EXPECT_EQ(prover.prove(calling("arith.addi"), calling("arith.muli")).verdict,
            ProofVerdict::Refuted);
}

TEST_F(ProverTest, GivesAReasonWhereItCannotJudge) {
  auto reasonFor = [&](const std::string &before, const std::string &after) {
    Proof proof = prover.prove(parse(before), parse(after));
    EXPECT_EQ(proof.verdict, ProofVerdict::Unknown);
    return proof.reason;
  };
  EXPECT_THAT(reasonFor("func.func @main(%x: i8) { return }",
                        "func.func @main(%x: i16) { return }"),
              HasSubstr("signatures"));
  std::string undefined = "func.func @main() { %z = arith.constant 0 : i8\n"
                          "%q = arith.divui %z, %z : i8\nreturn }";
  EXPECT_THAT(reasonFor(undefined, undefined), HasSubstr("no input"));
  std::string deep = "func.func @main(%v0: f32) -> f32 {\n";
  for (unsigned depth = 0; depth < 20'000; ++depth)
    deep += "%v" + std::to_string(depth + 1) + " = math.sin %v" +
            std::to_string(depth) + " : f32\n";
  deep += "return %v20000 : f32 }";
  EXPECT_THAT(reasonFor(deep, deep), HasSubstr("limit"));
}

TEST_F(ProverTest, NoOtherDimensionExcusesALaneFromInBounds) {
  std::string read = R"(%pad = arith.constant 0 : i32
    %v = vector.transfer_read %t[%c4, %i], %pad {in_bounds = [false, true]} : tensor<4x4xi32>, vector<1x1xi32>
    )";
  EXPECT_EQ(prove("(%t: tensor<4x4xi32>, %i: index) -> index",
                  read + "%r = arith.addi %i, %c0 : index",
                  read + "%r = arith.minsi %i, %c4 : index")
                .verdict,
            ProofVerdict::Proved);
}

TEST_F(ProverTest, AMaskExcusesNoIndexOfADimensionThatTheVectorLacks) {
  std::string read = R"(%pad = arith.constant 0 : i32
    %off = arith.constant dense<false> : vector<1xi1>
    %v = vector.transfer_read %t[%i, %c0], %pad, %off {in_bounds = [true]} : tensor<4x1xi32>, vector<1xi32>
    )";
  EXPECT_EQ(prove("(%t: tensor<4x1xi32>, %i: index) -> index",
                  read + "%r = arith.addi %i, %c0 : index",
                  read + "%r = arith.minsi %i, %c4 : index")
                .verdict,
            ProofVerdict::Proved);
}

} // namespace
} // namespace shapefuzz
