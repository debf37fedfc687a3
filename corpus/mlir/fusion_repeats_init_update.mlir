// shapefuzz-case: 1
// about: A producer that reads its init updates it once for each point of a larger consumer
// listed: wrong-run
// where: `linalg-fuse-elementwise-ops`, `FuseElementwiseOps`
// origin: dff68282100c
// target: transforms
// passes: builtin.module(linalg-fuse-elementwise-ops)
// culprit: pattern FuseElementwiseOps
// expect: MLIR 22.1.8: wrong-result in linalg-fuse-elementwise-ops
// input: f32=-6
// input: f32=-4
// input: 2xf32=1 8

#map = affine_map<() -> ()>
#map1 = affine_map<(d0) -> ()>
#map2 = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<2xf32>) -> tensor<2xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = []} ins(%arg0 : tensor<f32>) outs(%arg1 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %2 = arith.subf %in, %out : f32
    linalg.yield %2 : f32
  } -> tensor<f32>
  %1 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel"]} ins(%0 : tensor<f32>) outs(%arg2 : tensor<2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
