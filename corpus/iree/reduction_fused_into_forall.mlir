// shapefuzz-case: 1
// about: A reduction is fused into the `scf.forall` that makes its input, and all iterations write its result
// listed: wrong-pass
// where: `iree-codegen-gpu-fuse-and-hoist-parallel-loops`, `FuseTilableForallConsumers`
// origin: f3f8d71b5231
// target: iree
// passes: builtin.module(func.func(iree-codegen-gpu-fuse-and-hoist-parallel-loops))
// culprit: pattern iree_compiler::FuseTilableForallConsumers
// expect: IREE 3.14.0: wrong-result in iree-codegen-gpu-fuse-and-hoist-parallel-loops
// input: f32=-6
// input: 2xf32=5 9

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @main(%arg0: tensor<f32>, %arg1: tensor<2xf32>) -> tensor<f32> {
  %0 = scf.forall (%arg2) in (2) shared_outs(%arg3 = %arg1) -> (tensor<2xf32>) {
    %extracted_slice = tensor.extract_slice %arg1[%arg2] [1] [1] : tensor<2xf32> to tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg3[%arg2] [1] [1] : tensor<1xf32> into tensor<2xf32>
    }
  }
  %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%0 : tensor<2xf32>) outs(%arg0 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %2 = arith.addf %in, %out : f32
    linalg.yield %2 : f32
  } -> tensor<f32>
  return %1 : tensor<f32>
}
