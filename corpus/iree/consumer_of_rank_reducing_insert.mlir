// shapefuzz-case: 1
// about: A consumer is fused at a rank-reducing insert, and gets the operand of lower rank
// listed: invalid-ir
// where: `iree-codegen-gpu-fuse-and-hoist-parallel-loops`, `FuseTilableForallConsumers`
// origin: cc8ca3ca1e84
// target: iree
// passes: builtin.module(func.func(iree-codegen-gpu-fuse-and-hoist-parallel-loops))
// culprit: pattern iree_compiler::FuseTilableForallConsumers
// expect: IREE 3.14.0: invalid-ir in iree-codegen-gpu-fuse-and-hoist-parallel-loops
// input: 1xf32=0
// input: f32=0

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<f32>) -> tensor<1xf32> {
  %0 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %arg0) -> (tensor<1xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg1 into %arg3[%arg2] [1] [1] : tensor<f32> into tensor<1xf32>
    }
  }
  %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%0 : tensor<1xf32>) outs(%arg0 : tensor<1xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
