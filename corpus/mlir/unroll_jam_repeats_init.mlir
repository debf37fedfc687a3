// shapefuzz-case: 1
// about: Each jammed copy of a sum starts from the init, which is then counted once for each copy
// listed: wrong-run
// where: `affine-loop-unroll-jam`
// origin: cb057ae01124
// target: transforms
// passes: builtin.module(func.func(affine-loop-unroll-jam))
// culprit: affine-loop-unroll-jam
// culprit: transform.loop.unroll_and_jam
// expect: MLIR 22.1.8: wrong-result in affine-loop-unroll-jam
// input: i32=1

func.func @main(%arg0: i32) -> i32 {
  %0 = affine.for %arg1 = 0 to 4 iter_args(%arg2 = %arg0) -> (i32) {
    %1 = arith.addi %arg0, %arg2 : i32
    affine.yield %1 : i32
  }
  return %0 : i32
}
