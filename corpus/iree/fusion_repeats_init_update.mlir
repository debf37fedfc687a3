// shapefuzz-case: 1
// about: A producer that reads its init updates it once for each point of a larger consumer
// listed: wrong-pass
// where: `iree-codegen-rematerialize-parallel-ops`
// upstream: fusion_repeats_init_update.mlir
// origin: e8709f33d872
// target: iree
// passes: builtin.module(func.func(iree-codegen-rematerialize-parallel-ops))
// culprit: pattern iree_compiler::RematerializeParallelOpsPattern
// expect: IREE 3.14.0: wrong-result in iree-codegen-rematerialize-parallel-ops
// input: 2xf32=0 0
// input: f32=1

#map = affine_map<() -> ()>
#map1 = affine_map<(d0) -> ()>
#map2 = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<2xf32>, %arg1: tensor<f32>) -> tensor<2xf32> {
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = []} outs(%arg1 : tensor<f32>) {
  ^bb0(%out: f32):
    %2 = arith.addf %out, %out : f32
    linalg.yield %2 : f32
  } -> tensor<f32>
  %1 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel"]} ins(%0 : tensor<f32>) outs(%arg0 : tensor<2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
