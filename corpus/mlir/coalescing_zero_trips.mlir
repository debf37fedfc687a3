// shapefuzz-case: 1
// about: A loop without trips makes a basis of zero
// listed: invalid-ir
// where: `affine-loop-coalescing`, `loop.coalesce`
// origin: cd3aaf6f9d12
// target: transforms
// passes: builtin.module(func.func(affine-loop-coalescing))
// culprit: affine-loop-coalescing
// culprit: transform.loop.coalesce
// expect: MLIR 22.1.8: invalid-ir in affine-loop-coalescing
// input: f32=-4
// input: index=1
// input: index=1

func.func @main(%arg0: vector<f32>, %arg1: index, %arg2: index) -> vector<f32> {
  %0 = scf.for %arg3 = %arg2 to %arg1 step %arg1 iter_args(%arg4 = %arg0) -> (vector<f32>) {
    %1 = scf.for %arg5 = %arg2 to %arg2 step %arg1 iter_args(%arg6 = %arg4) -> (vector<f32>) {
      scf.yield %arg6 : vector<f32>
    }
    scf.yield %1 : vector<f32>
  }
  return %0 : vector<f32>
}
