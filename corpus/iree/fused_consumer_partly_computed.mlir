// shapefuzz-case: 1
// about: A consumer is fused into an `scf.forall` that writes only part of its output, and is computed only there
// listed: wrong-pass
// where: `iree-codegen-gpu-fuse-and-hoist-parallel-loops`, `FuseTilableForallConsumers`
// contrived: IREE's own loops write all of their output
// origin: 486d1cdf28db
// target: iree
// passes: builtin.module(func.func(iree-codegen-gpu-fuse-and-hoist-parallel-loops))
// culprit: pattern iree_compiler::FuseTilableForallConsumers
// expect: IREE 3.14.0: wrong-result in iree-codegen-gpu-fuse-and-hoist-parallel-loops
// input: index=7
// input: 2xf32=1 -2
// input: 2xf32=9 6
// input: 1xf32=-3

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: index, %arg1: tensor<2xf32>, %arg2: tensor<2xf32>, %arg3: tensor<1xf32>) -> tensor<2xf32> {
  %0 = scf.forall (%arg4, %arg5) in (%arg0, 1) shared_outs(%arg6 = %arg1) -> (tensor<2xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg3 into %arg6[0] [1] [1] : tensor<1xf32> into tensor<2xf32>
    }
  }
  %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%0 : tensor<2xf32>) outs(%arg2 : tensor<2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
