// shapefuzz-case: 1
// about: An outer `iter_arg` that the inner body reads is merged with the inner one
// listed: wrong-run
// where: `affine-loop-coalescing`, `loop.coalesce`
// report: https://github.com/llvm/llvm-project/issues/216289
// origin: 0d399ee57785
// target: transforms
// passes: builtin.module(func.func(affine-loop-coalescing))
// culprit: affine-loop-coalescing
// culprit: transform.loop.coalesce
// expect: MLIR 22.1.8: wrong-result in affine-loop-coalescing
// input: i32=3
// input: index=1
// input: index=0
// input: index=2
// input: index=1
// input: index=2

func.func @main(%arg0: i32, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index) -> i32 {
  %0 = scf.for %arg6 = %arg2 to %arg3 step %arg4 iter_args(%arg7 = %arg0) -> (i32) {
    %1 = scf.for %arg8 = %arg2 to %arg5 step %arg1 iter_args(%arg9 = %arg7) -> (i32) {
      %2 = arith.muli %arg9, %arg7 : i32
      scf.yield %2 : i32
    }
    scf.yield %1 : i32
  }
  return %0 : i32
}
