// shapefuzz-case: 1
// about: When two `iter_args` have one init, the remainder starts from the wrong result
// listed: wrong-read
// where: `affine-loop-unroll`
// needs: iter_args\(.*= (%[a-z0-9_]+), .*= \1[,)]
// origin: c53f9c6fa483
// target: transforms
// passes: builtin.module(func.func(affine-loop-unroll{unroll-factor=3}))
// culprit: affine-loop-unroll
// culprit: transform.loop.unroll
// expect: MLIR 22.1.8: wrong-result in affine-loop-unroll
// input: f32=-6
// input: f32=-4

#map = affine_map<() -> ()>
func.func @main(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<f32> {
  %0:2 = affine.for %arg2 = 0 to 4 iter_args(%arg3 = %arg0, %arg4 = %arg0) -> (tensor<f32>, tensor<f32>) {
    %1 = linalg.generic {indexing_maps = [#map], iterator_types = []} outs(%arg3 : tensor<f32>) {
    ^bb0(%out: f32):
      linalg.yield %out : f32
    } -> tensor<f32>
    affine.yield %1, %arg1 : tensor<f32>, tensor<f32>
  }
  return %0#0 : tensor<f32>
}
