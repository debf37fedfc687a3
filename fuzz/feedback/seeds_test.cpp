#include "fuzz/feedback/seed_files.h"

#include "core/verdict.h"
#include "generator/mutator.h"
#include "generator/test_cases.h"
#include "generator/text_edits.h"
#include "mlir/InitAllPasses.h"

#include <set>

namespace shapefuzz {
namespace {

using namespace mlir;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const CaseSpace kAnything = {.level = ProgramLevel::Any,
                             .randomSchedules = true};

constexpr llvm::StringLiteral kLitTest =
    R"mlir(// RUN: mlir-opt %s -split-input-file -test-own-pass \
// RUN:   --linalg-fuse-elementwise-ops -cse | FileCheck %s
// RUN: mlir-opt %s -pass-pipeline='builtin.module(func.func(canonicalize))'

#id = affine_map<(i, j) -> (i, j)>
#flip = affine_map<(i, j) -> (j, i)>
// CHECK-LABEL: @"flip and add"
func.func private @"flip and add"(%a: tensor<4x4xf32>, %b: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = linalg.generic {indexing_maps = [#flip, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<4x4xf32>) outs(%b : tensor<4x4xf32>) {
  ^bb0(%x: f32, %y: f32):
    %sum = arith.addf %x, %y : f32
    linalg.yield %sum : f32
  } -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}

// -----

func.func @broken() { // expected-error {{no terminator}}
  test.op
}

// -----

func.func private @declared(i32)
func.func @callee(%a: i32) -> i32 { return %a : i32 }
// ----------------
func.func @caller(%a: i32) -> i32 {
  %0 = call @callee(%a) : (i32) -> i32
  return %0 : i32
}
)mlir";

SeedFile split(StringRef text) {
  [[maybe_unused]] static bool once = (registerAllPasses(), true);
  return splitSeedFile(
      text, "a.mlir",
      {.canRun =
           [](const RunLine &run) {
             return run.schedule.steps.front().pass == "test-own-pass"
                        ? llvm::createStringError("no such pass")
                        : llvm::Error::success();
           }},
      context());
}

llvm::Expected<Case> caseOf(const Recipe &recipe) {
  return generateCase(llvm::arrayRefFromStringRef(encodeRecipe(recipe)),
                      kAnything, context());
}

TEST(Seeds, ALitTestGivesEachFunctionWithEachRunLine) {
  SeedFile file = split(kLitTest);
  EXPECT_THAT(
      llvm::map_to_vector(file.programs, std::mem_fn(&SeedProgram::function)),
      ElementsAre("flip and add", "callee", "caller", "flip and add", "callee",
                  "caller"));
  EXPECT_THAT(file.refusals, ElementsAre(HasSubstr("a.mlir:21:")));
  EXPECT_THAT(file.replacements, ElementsAre("a.mlir:1: no such pass"));
  EXPECT_THAT(file.programs[1].text, Not(HasSubstr("@caller")));
  EXPECT_THAT(file.programs[2].text, HasSubstr("func.func @callee"));
}

TEST(Seeds, CrlfChangesNothing) {
  EXPECT_EQ(split(llvm::join(llvm::split(kLitTest, '\n'), "\r\n")).programs,
            split(kLitTest).programs);
}

TEST(Seeds, ASeedAndManyOfItsMutantsRunUnderItsOwnPasses) {
  SeedProgram seed = split(kLitTest).programs[3];
  Case tested = llvm::cantFail(caseOf({1, seed, /*isAsGiven=*/true}));
  EXPECT_EQ(tested.program, seed.text);
  EXPECT_FALSE(tested.runs.empty());
  EXPECT_EQ(tested.schedule.str(), "builtin.module(func.func(canonicalize))");
  int own = 0;
  for (uint64_t number = 0; number < 40; ++number)
    own += llvm::cantFail(caseOf(mutate({.base = seed}, number))).schedule ==
           tested.schedule;
  EXPECT_THAT(own, testing::AllOf(testing::Gt(10), testing::Lt(35)));
}

TEST(Seeds, AForeignSeedIsResizedThroughout) {
  constexpr StringRef kLine =
      R"("my.slice"(%12) <{static_sizes = array<i64: 12, 1>, tiles = array<i64: 12>}> : (tensor<12x1xf32>) -> !my.box<tensor<12xf32>>)";
  std::set<std::string> mutants;
  for (uint64_t number = 0; number < 200; ++number) {
    Choices choose = Choices::fromSeed(number);
    mutants.insert(editForeignSeed(kLine, choose));
  }
  EXPECT_THAT(
      mutants,
      testing::IsSupersetOf(
          {R"("my.slice"(%12) <{static_sizes = array<i64: 13, 1>, tiles = array<i64: 12>}> : (tensor<13x1xf32>) -> !my.box<tensor<13xf32>>)",
           R"("my.slice"(%12) <{static_sizes = array<i64: 12, 1>, tiles = array<i64: 12>}> : (tensor<12x1xf16>) -> !my.box<tensor<12xf16>>)"}));
}

TEST(Seeds, MutantsVaryAndAreValidAndDefined) {
  SeedProgram seed = split(kLitTest).programs.front();
  std::set<std::string> types, functions;
  for (uint64_t number = 0; number < 150; ++number) {
    Case tested = llvm::cantFail(caseOf(mutate({.base = seed}, number)));
    Program program = llvm::cantFail(parseProgram(tested.program, context()));
    func::FuncOp function =
        llvm::cantFail(findFunction(*program, tested.function));
    ASSERT_FALSE(tested.runs.empty());
    for (const Inputs &inputs : tested.runs)
      EXPECT_FALSE(llvm::errorToBool(evaluate(function, inputs).takeError()))
          << tested.program;
    types.insert(llvm::formatv("{0}", function.getArgumentTypes().front()));
    functions.insert(llvm::formatv("{0}", function));
  }
  EXPECT_GT(functions.size(), 50U);
  EXPECT_THAT(types,
              testing::IsSupersetOf({"tensor<1x1xf32>", "tensor<4x4xf16>"}));
}

TEST(Seeds, ASeedThatIsTooLargeToRunIsShrunk) {
  SeedFile file = split(R"mlir(
    func.func @f(%a: tensor<1024x1024xf32>) -> tensor<1024x1024xf32> {
      %0 = linalg.matmul ins(%a, %a : tensor<1024x1024xf32>, tensor<1024x1024xf32>)
                         outs(%a : tensor<1024x1024xf32>) -> tensor<1024x1024xf32>
      return %0 : tensor<1024x1024xf32>
    })mlir");
  Case tested =
      llvm::cantFail(caseOf({1, file.programs.front(), /*isAsGiven=*/true}));
  EXPECT_THAT(tested.program, HasSubstr("tensor<16x16xf32>"));
  EXPECT_FALSE(tested.runs.empty());
}

TEST(Seeds, ASeedThatIsNeverDefinedIsUndefinedInput) {
  SeedFile file = split(R"mlir(func.func @f(%a: i32) -> i32 {
    %zero = arith.constant 0 : i32
    %0 = arith.divsi %a, %zero : i32
    return %0 : i32
  })mlir");
  VerdictError error = takeVerdict(
      caseOf({1, file.programs.front(), /*isAsGiven=*/true}).takeError());
  EXPECT_EQ(error.verdict, Verdict::UndefinedInput);
  EXPECT_THAT(error.text, HasSubstr("the seed @f"));
}

} // namespace
} // namespace shapefuzz
