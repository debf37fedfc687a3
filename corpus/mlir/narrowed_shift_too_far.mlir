// shapefuzz-case: 1
// about: A shift is narrowed to a type that its amount exceeds
// listed: wrong-read
// where: `arith-int-range-narrowing`, `NarrowElementwise`
// report: https://github.com/llvm/llvm-project/issues/218191
// needs: arith\.sh(l|rs|ru)i
// suffices: arith\.sh(l|rs|ru)i
// origin: 7408e9133857
// target: transforms
// passes: builtin.module(arith-int-range-narrowing{int-bitwidths-supported=8,16,32})
// culprit: pattern NarrowElementwise
// expect: MLIR 22.1.8: wrong-result in arith-int-range-narrowing
// input: i32=8

func.func @main(%arg0: i32) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %c8_i32 = arith.constant 8 : i32
  %0 = arith.andi %arg0, %c8_i32 : i32
  %1 = arith.shrui %c0_i32, %0 : i32
  return %1 : i32
}
