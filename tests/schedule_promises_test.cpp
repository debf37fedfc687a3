#include "check/case_runner.h"
#include "core/tensor_text.h"

#include "targets/targets.h"
#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using testing::HasSubstr;

constexpr const char *kRowSums = R"(
func.func @main(%x: tensor<?x?xi32>, %init: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.reduce { arith.addi } ins(%x : tensor<?x?xi32>) outs(%init : tensor<?xi32>) dimensions = [1]
  return %r : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!transform.any_op) -> !transform.any_op
)";

/// Has a run on two rows for each of `lengths`.
Judgement check(const std::string &transforms, llvm::ArrayRef<int> lengths) {
  Case tested{.program = kRowSums + transforms + "\ntransform.yield } }",
              .schedule = {.steps = {{"transform-interpreter"}}}};
  for (int length : lengths)
    tested.runs.push_back({llvm::cantFail(parseTensor(
                               "2x" + std::to_string(length) + "xi32=1", {})),
                           llvm::cantFail(parseTensor("2xi32=5", {}))});
  return llvm::cantFail(CaseRunner::create({.kind = &kTransformsTarget},
                                           std::chrono::seconds(60)))
      .check(tested)
      .judgement;
}

TEST(SchedulePromises, OnlyRunsAboveTheVectorSizesAreDropped) {
  const char *vectorize = "transform.structured.vectorize %op vector_sizes "
                          "[2, 4] : !transform.any_op";
  EXPECT_EQ(check(vectorize, {5, 4}).message, "2 elements agreed in 1 run");
  Judgement judgement = check(vectorize, {5});
  EXPECT_EQ(judgement.verdict, Verdict::UndefinedInput);
  EXPECT_THAT(judgement.message, HasSubstr("vector size"));
}

TEST(SchedulePromises, VectorSizesAreHeldAgainstTheTile) {
  auto inTilesOf = [](const std::string &size) {
    return "%tile, %loop = transform.structured.tile_using_for %op tile_sizes "
           "[0, " +
           size +
           R"(] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
      %found = transform.structured.match ops{["linalg.reduce"]} in %root : (!transform.any_op) -> !transform.any_op
      transform.structured.vectorize %found vector_sizes [2, 4] : !transform.any_op)";
  };
  EXPECT_EQ(check(inTilesOf("4"), {9}).verdict, Verdict::Pass);
  EXPECT_EQ(check(inTilesOf("5"), {9}).verdict, Verdict::UndefinedInput);
}

TEST(SchedulePromises, AReductionMayNotBeSpreadOverAForall) {
  auto spread = [](const std::string &sizes) {
    return check("%tile, %loop = transform.structured.tile_using_forall %op " +
                     sizes +
                     " : (!transform.any_op) -> (!transform.any_op, "
                     "!transform.any_op)",
                 {4})
        .verdict;
  };
  EXPECT_EQ(spread("tile_sizes [1, 0]"), Verdict::Pass);
  EXPECT_EQ(spread("tile_sizes [1, 2]"), Verdict::UndefinedInput);
  EXPECT_EQ(spread("num_threads [1, 2]"), Verdict::UndefinedInput);
}

} // namespace
} // namespace shapefuzz
