// shapefuzz-case: 1
// about: A loop whose counter is no `index` gets an `affine.apply` of its bounds
// listed: invalid-ir
// where: `scf-for-loop-peeling`, `ForLoopPeelingPattern`
// report: https://github.com/llvm/llvm-project/pull/217909
// origin: e6c79d97a0be
// target: transforms
// passes: builtin.module(scf-for-loop-peeling)
// culprit: pattern ForLoopPeelingPattern
// expect: MLIR 22.1.8: invalid-ir in scf-for-loop-peeling
// input: i32=0
// input: i32=1
// input: i32=1
// input: i32=0

func.func @main(%arg0: i32, %arg1: i32, %arg2: i32, %arg3: i32) -> i32 {
  %0 = scf.for %arg4 = %arg3 to %arg1 step %arg2 iter_args(%arg5 = %arg0) -> (i32)  : i32 {
    scf.yield %arg5 : i32
  }
  return %0 : i32
}
