// shapefuzz-case: 1
// about: A factor of the counter is folded into the step, although it may be zero or negative
// listed: wrong-read
// where: `scf-for-loop-range-folding`
// report: https://github.com/llvm/llvm-project/issues/56235
// suffices: arith\.muli
// origin: 0ec873ecd982
// target: transforms
// passes: builtin.module(scf-for-loop-range-folding)
// culprit: scf-for-loop-range-folding
// expect: MLIR 22.1.8: wrong-result in scf-for-loop-range-folding
// input: i16=0
// input: i16=0
// input: i16=1

func.func @main(%arg0: i16, %arg1: i16, %arg2: i16) -> i16 {
  %c0_i16 = arith.constant 0 : i16
  %0 = scf.for %arg3 = %c0_i16 to %arg1 step %arg2 iter_args(%arg4 = %arg0) -> (i16)  : i16 {
    %1 = arith.muli %arg3, %c0_i16 : i16
    scf.yield %1 : i16
  }
  return %0 : i16
}
