// shapefuzz-case: 1
// about: An `affine.for` with a bound that is no constant
// listed: crash
// where: `int-range-optimizations`, `arith-int-range-narrowing`
// report: https://github.com/llvm/llvm-project/issues/180312
// says: IntegerRangeAnalysis::visitNonControlFlowArguments
// origin: e4e72763a3bc
// target: transforms
// passes: builtin.module(int-range-optimizations)
// culprit: int-range-optimizations
// expect: MLIR 22.1.8: crash in int-range-optimizations
// input: i32=0
// input: i32=1
// input: index=1

func.func @main(%arg0: memref<i32>, %arg1: i32, %arg2: index) {
  affine.for %arg3 = %arg2 to %arg2 {
    affine.store %arg1, %arg0[] : memref<i32>
  }
  return
}
