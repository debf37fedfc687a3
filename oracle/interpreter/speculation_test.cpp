#include "core/program.h"
#include "oracle/interpreter/interpreter.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using testing::HasSubstr;

/// The error of a function with this body, in which %bad is out of bounds.
std::string failureOf(const std::string &body, bool maySpeculate = true) {
  auto context = createContext();
  Program program = llvm::cantFail(parseProgram(R"(
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %one = arith.constant 1 : i32
  %t = tensor.splat %one : tensor<64xi32>
  %bad = tensor.extract %t[%c64] : tensor<64xi32>
)" + body + "\nreturn %one : i32\n}",
                                                *context));
  return toString(evaluate(llvm::cantFail(findFunction(*program, "main")), {},
                           {.maySpeculate = maySpeculate})
                      .takeError());
}

TEST(Speculation, AResultThatNothingNeedsDoesNoHarmInACompiledProgram) {
  const std::string unneeded = R"(
    %sum = arith.addi %bad, %one : i32
    scf.for %i = %c0 to %c0 step %c1 { %q = arith.divsi %one, %sum : i32 })";
  EXPECT_EQ(failureOf(unneeded), "");
  EXPECT_THAT(failureOf(unneeded, /*maySpeculate=*/false),
              HasSubstr("tensor.extract"));
}

TEST(Speculation, AUseFailsWithTheWordsOfTheFirstOp) {
  for (const char *use :
       {"%sum = arith.addi %bad, %one : i32 %q = arith.divsi %one, %sum : i32",
        "return %bad : i32 ^unreached:",
        R"(%m = memref.alloc() : memref<64xi32>
           linalg.map outs(%m : memref<64xi32>) (%old: i32) {
             %sum = arith.addi %bad, %one : i32
             linalg.yield %sum : i32 })",
        R"(%v = tensor.splat %bad : tensor<1xi32>
           %r = scf.forall (%i) in (1) shared_outs(%o = %t) -> tensor<64xi32> {
             scf.forall.in_parallel {
               tensor.parallel_insert_slice %v into %o[%i] [1] [1]
                 : tensor<1xi32> into tensor<64xi32> } }
           %x = tensor.extract %r[%c0] : tensor<64xi32>
           %q = arith.divsi %one, %x : i32)"})
    EXPECT_THAT(failureOf(use), HasSubstr("behaviour in tensor.extract"))
        << use;
}

TEST(Speculation, AnOpThatMayNotBeSpeculatedFailsAtOnce) {
  EXPECT_THAT(failureOf(R"(%zero = arith.subi %one, %one : i32
                           %q = arith.divsi %one, %zero : i32)"),
              HasSubstr("arith.divsi"));
}

TEST(Speculation, ARemainderTrapsAlthoughMlirCallsItPure) {
  EXPECT_THAT(failureOf(R"(%zero = arith.subi %one, %one : i32
                           %all = tensor.generate { ^bb0(%i: index):
                             %r = arith.remsi %one, %zero : i32
                             tensor.yield %r : i32 } : tensor<2xi32>)"),
              HasSubstr("arith.remsi"));
  EXPECT_EQ(failureOf("%q = arith.remsi %bad, %one : i32"), "");
}

TEST(Speculation, ALaterIterationComputesTheResultAfresh) {
  EXPECT_EQ(failureOf(R"(
    scf.for %i = %c0 to %c64 step %c1 {
      %mirrored = arith.subi %c64, %i : index
      %x = tensor.extract %t[%mirrored] : tensor<64xi32>
      %inside = arith.cmpi ne, %i, %c0 : index
      scf.if %inside { %q = arith.divsi %one, %x : i32 }
    })"),
            "");
}

} // namespace
} // namespace shapefuzz
