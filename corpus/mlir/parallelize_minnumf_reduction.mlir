// shapefuzz-case: 1
// about: A `minnumf` reduction becomes one that `affine.parallel` rejects
// listed: invalid-ir
// where: `affine-parallelize`
// report: https://github.com/llvm/llvm-project/pull/184450
// needs: arith\.(min|max)numf
// origin: 3a5ef295f584
// target: transforms
// passes: builtin.module(func.func(affine-parallelize{parallel-reductions=true}))
// culprit: affine-parallelize
// expect: MLIR 22.1.8: invalid-ir in affine-parallelize
// input: f32=0

func.func @main(%arg0: f32) -> f32 {
  %0 = affine.for %arg1 = 0 to 1 iter_args(%arg2 = %arg0) -> (f32) {
    %1 = arith.minnumf %arg2, %arg0 : f32
    affine.yield %1 : f32
  }
  return %0 : f32
}
