// shapefuzz-case: 1
// about: A sum of vectors becomes a reduction that `affine.parallel` rejects
// listed: invalid-ir
// where: `affine-parallelize`
// needs: affine\.for.*vector<
// origin: 9da86af94fef
// target: transforms
// passes: builtin.module(func.func(affine-parallelize{parallel-reductions=true}))
// culprit: affine-parallelize
// expect: MLIR 22.1.8: invalid-ir in affine-parallelize
// input: f32=0
// input: f32=0
// input: f32=0
// input: f32=0

func.func @main(%arg0: f32, %arg1: vector<f32>, %arg2: vector<f32>, %arg3: f32) -> f32 {
  %0:2 = affine.for %arg4 = 0 to 1 iter_args(%arg5 = %arg0, %arg6 = %arg1) -> (f32, vector<f32>) {
    %1 = arith.addf %arg5, %arg3 : f32
    %2 = arith.addf %arg6, %arg2 : vector<f32>
    affine.yield %1, %2 : f32, vector<f32>
  }
  return %0#0 : f32
}
