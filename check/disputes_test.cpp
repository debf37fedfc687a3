#include "check/disputes.h"

#include "core/program.h"
#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using testing::HasSubstr;
using testing::Optional;

std::optional<std::string> disputeOf(const std::string &before,
                                     const std::string &after) {
  static auto context = createContext();
  return findDispute(*llvm::cantFail(parseProgram(before, *context)),
                     *llvm::cantFail(parseProgram(after, *context)));
}

std::string copyThrough(const char *index, int size) {
  return llvm::formatv(R"(
func.func @copy{1}(%x: memref<8xi32>, %y: memref<{1}xi32>) {{
  linalg.generic {{indexing_maps = [affine_map<(i) -> ({0})>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : memref<8xi32>) outs(%y : memref<{1}xi32>) {{
  ^bb0(%v: i32, %old: i32):
    linalg.yield %v : i32
  }
  return
})",
                       index, size);
}

/// `body` defines `%new`.
std::string reductionWith(const char *body, int length = 4) {
  return llvm::formatv(R"(
func.func @main(%x: memref<{1}xi32>, %y: memref<i32>) {{
  linalg.generic {{indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%x : memref<{1}xi32>) outs(%y : memref<i32>) {{
  ^bb0(%v: i32, %old: i32):
    {0} : i32
    linalg.yield %new : i32
  }
  return
})",
                       body, length);
}

TEST(Disputes, ARewrittenCopyOfAnOpenFormCounts) {
  std::string whole = copyThrough("i floordiv 2", 8);
  EXPECT_THAT(disputeOf(whole, whole + copyThrough("i floordiv 2", 3)),
              Optional(HasSubstr("floordiv")));
  EXPECT_EQ(disputeOf(whole, whole + copyThrough("i * 2", 3)), std::nullopt);
}

TEST(Disputes, AFormThatThePassBroughtInExcusesNothing) {
  EXPECT_EQ(disputeOf(copyThrough("i", 8), copyThrough("i floordiv 2", 8)),
            std::nullopt);
}

TEST(Disputes, AReductionThatNeedsItsOrderIsOpen) {
  for (const char *body :
       {"%new = arith.subi %v, %old", "%new = arith.addi %v, %v",
        "%t = arith.addi %old, %old : i32\n%new = arith.addi %t, %v",
        "%t = arith.muli %old, %v : i32\n%new = arith.addi %t, %v",
        R"(%c = arith.cmpi ne, %old, %v : i32
           %new = arith.select %c, %v, %old)"}) {
    EXPECT_THAT(disputeOf(reductionWith(body), reductionWith(body, 2)),
                Optional(HasSubstr("commutative")))
        << body;
    EXPECT_EQ(disputeOf(reductionWith(body), reductionWith(body)),
              std::nullopt);
    EXPECT_EQ(disputeOf(reductionWith(body, 1), ""), std::nullopt);
  }
}

TEST(Disputes, AReductionInAnyOrderIsNot) {
  for (const char *body :
       {"%new = arith.maxui %v, %old", "%new = arith.subi %old, %v",
        "%new = arith.constant 0",
        "%t = arith.muli %v, %v : i32\n%new = arith.addi %t, %old",
        "%t = arith.addi %old, %v : i32\n%new = arith.addi %v, %t",
        R"(%c = arith.cmpi slt, %old, %v : i32
           %new = arith.select %c, %v, %old)"})
    EXPECT_EQ(disputeOf(reductionWith(body), ""), std::nullopt) << body;
}

TEST(Disputes, AnArgmaxIsOpenUnlessItBreaksTiesByPosition) {
  auto argmax = [](const char *onATie) {
    return llvm::formatv(R"(
#all = affine_map<(i) -> (i)>
#one = affine_map<(i) -> ()>
func.func @main(%x: memref<4xf32>, %max: memref<f32>, %at: memref<index>) {{
  linalg.generic {{indexing_maps = [#all, #one, #one], iterator_types = ["reduction"]}
      ins(%x : memref<4xf32>) outs(%max, %at : memref<f32>, memref<index>) {{
  ^bb0(%v: f32, %best: f32, %place: index):
    %i = linalg.index 0 : index
    %wins = arith.cmpf ogt, %v, %best : f32
    %loses = arith.cmpf ogt, %best, %v : f32
    %lower = arith.minsi %i, %place : index
    %otherwise = arith.select %loses, %place, {0} : index
    %newBest = arith.select %wins, %v, %best : f32
    %newPlace = arith.select %wins, %i, %otherwise : index
    linalg.yield %newBest, %newPlace : f32, index
  }
  return
})",
                         onATie)
        .str();
  };
  EXPECT_EQ(disputeOf(argmax("%lower"), ""), std::nullopt);
  EXPECT_THAT(disputeOf(argmax("%i"), ""), Optional(HasSubstr("commutative")));
}

TEST(Disputes, OnlyWhatComputesTheWrongResultExcusesAWholeCompiler) {
  auto context = createContext();
  Program program = llvm::cantFail(parseProgram(R"(
func.func @main(%x: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %reversed = linalg.generic {indexing_maps = [affine_map<(i) -> (3 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<4xi32>) outs(%x : tensor<4xi32>) {
  ^bb0(%v: i32, %old: i32):
    linalg.yield %v : i32
  } -> tensor<4xi32>
  %read = tensor.generate {
  ^bb0(%j: index):
    %e = tensor.extract %reversed[%j] : tensor<4xi32>
    tensor.yield %e : i32
  } : tensor<4xi32>
  return %x, %read : tensor<4xi32>, tensor<4xi32>
})",
                                                *context));
  mlir::func::FuncOp main = llvm::cantFail(findFunction(*program, "main"));
  EXPECT_EQ(findDisputeBehind(main, 0), std::nullopt);
  EXPECT_THAT(findDisputeBehind(main, 1), Optional(HasSubstr("negative")));
  EXPECT_THAT(findDisputeBehind(main, std::nullopt),
              Optional(HasSubstr("negative")));
}

} // namespace
} // namespace shapefuzz
