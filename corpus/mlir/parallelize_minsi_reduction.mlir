// shapefuzz-case: 1
// about: A `minsi` of signless integers becomes a reduction that `affine.parallel` rejects
// listed: invalid-ir
// where: `affine-parallelize`
// needs: arith\.(min|max)[su]i
// origin: df41f4421a04
// target: transforms
// passes: builtin.module(func.func(affine-parallelize{parallel-reductions=true}))
// culprit: affine-parallelize
// expect: MLIR 22.1.8: invalid-ir in affine-parallelize
// input: i32=0
// input: i32=0

func.func @main(%arg0: i32, %arg1: i32) -> i32 {
  %0 = affine.for %arg2 = 0 to 1 iter_args(%arg3 = %arg0) -> (i32) {
    %1 = arith.minsi %arg1, %arg3 : i32
    affine.yield %1 : i32
  }
  return %0 : i32
}
