// shapefuzz-case: 1
// about: An `iter_arg` that is yielded as another one keeps its first value in every copy
// listed: wrong-run
// where: `affine-loop-unroll`
// needs: iter_args\(.*(%arg[0-9]+) = .*[[:space:]].*[[:space:]] *affine\.yield.*\1[, ]
// origin: e5608d3b4236
// target: transforms
// passes: builtin.module(func.func(affine-loop-unroll{unroll-factor=3}))
// culprit: affine-loop-unroll
// culprit: transform.loop.unroll
// expect: MLIR 22.1.8: wrong-result in affine-loop-unroll
// input: i32=1
// input: i32=0

func.func @main(%arg0: i32, %arg1: i32) -> i32 {
  %0:2 = affine.for %arg2 = 0 to 3 iter_args(%arg3 = %arg1, %arg4 = %arg1) -> (i32, i32) {
    %1 = arith.subi %arg4, %arg0 : i32
    affine.yield %1, %arg3 : i32, i32
  }
  return %0#0 : i32
}
