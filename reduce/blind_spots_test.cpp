#include "reduce/blind_spots.h"

#include "core/tensor_text.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

namespace shapefuzz {
namespace {

BlindSpots spotsOf(const std::string &body, const char *input = "index=1") {
  static auto context = createContext();
  Case tested{"func.func @main(%x: tensor<4xi32>, %n: index) -> tensor<4xi32> "
              "{\n" +
              body + "\nreturn %x : tensor<4xi32> }"};
  tested.runs = {{llvm::cantFail(parseTensor("4xi32=1", {})),
                  llvm::cantFail(parseTensor(input, {}))}};
  return blindSpotsOf(tested,
                      *llvm::cantFail(parseProgram(tested.program, *context)));
}

std::string loopReading(int position) {
  return llvm::formatv("%i = arith.constant {0} : index\n"
                       "scf.forall (%k) in (%n) {{\n"
                       "  %v = tensor.extract %x[%i] : tensor<4xi32>\n}",
                       position);
}

TEST(BlindSpots, CodeThatRanMayNotFallIdle) {
  BlindSpots idle = spotsOf(loopReading(2), "index=0");
  EXPECT_FALSE(spotsOf(loopReading(2)).includes(idle));
  EXPECT_TRUE(idle.includes(spotsOf(loopReading(2))));
  const char *empty = "scf.forall (%k) in (%n) {}";
  EXPECT_FALSE(spotsOf(empty).includes(spotsOf(empty, "index=0")));
}

TEST(BlindSpots, IdleCodeMayGoButNotChange) {
  BlindSpots idle = spotsOf(loopReading(2), "index=0");
  EXPECT_TRUE(idle.includes(spotsOf(loopReading(2), "index=0")));
  EXPECT_TRUE(idle.includes(spotsOf("scf.forall (%k) in (%n) {}", "index=0")));
  EXPECT_FALSE(idle.includes(spotsOf(loopReading(9), "index=0")));
}

TEST(BlindSpots, AnEmptyValueFitsAnyBounds) {
  const char *slice = "%s = tensor.extract_slice %x[1] [%n] [1] : "
                      "tensor<4xi32> to tensor<?xi32>";
  EXPECT_EQ(spotsOf(slice).emptyValues, 0U);
  EXPECT_EQ(spotsOf(slice, "index=0").emptyValues, 1U);
}

TEST(BlindSpots, NoSizeBecomesStaticWhereNoRunWouldCheckIt) {
  auto padding = [](const std::string &rows, const std::string &columns) {
    return spotsOf("%e = tensor.empty() : tensor<" + rows +
                   "x2xi32>\n"
                   "%v = arith.constant 0 : i32\n"
                   "%p = tensor.pad %e low[0, %n] high[0, 0] {\n"
                   "^bb0(%r: index, %c: index): tensor.yield %v : i32\n"
                   "} : tensor<" +
                   rows + "x2xi32> to tensor<" + rows + "x" + columns +
                   "xi32>");
  };
  BlindSpots huge = padding("9000000000", "?");
  EXPECT_FALSE(huge.includes(padding("9000000000", "1")));
  EXPECT_TRUE(huge.includes(padding("4000000000", "?")));
  EXPECT_TRUE(huge.includes(padding("3", "?")));
}

TEST(BlindSpots, SomeNonsenseVerifies) {
  const char *slice = "%s = tensor.extract_slice %x[1] [1] [%n] : "
                      "tensor<4xi32> to tensor<1xi32>";
  EXPECT_EQ(spotsOf(slice).illFormedOps, 0U);
  EXPECT_EQ(spotsOf(slice, "index=0").illFormedOps, 1U);
  for (const char *nonsense :
       {"scf.forall (%k) = (0) to (0) step (0) {}",
        "%e = tensor.expand_shape %x [[0, 1]] output_shape [0, 4] : "
        "tensor<4xi32> into tensor<1x4xi32>",
        "%t = tensor.empty() : tensor<i32>\n%e = tensor.expand_shape %t [] "
        "output_shape [%n] : tensor<i32> into tensor<?xi32>",
        "%m = memref.alloc(%n, %n) : memref<?x?xi32>\n%c = "
        "memref.collapse_shape %m [[], [0, 1]] : memref<?x?xi32> into "
        "memref<1x?xi32>"})
    EXPECT_EQ(spotsOf(nonsense).illFormedOps, 1U) << nonsense;
}

} // namespace
} // namespace shapefuzz
