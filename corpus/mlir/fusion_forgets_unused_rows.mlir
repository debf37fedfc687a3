// shapefuzz-case: 1
// about: Fusion turns a window into a plain dim, and forgets that the input has unused rows
// listed: invalid-ir
// where: `linalg-fuse-elementwise-ops`, `FuseElementwiseOps`
// origin: e648b33493d6
// target: transforms
// passes: builtin.module(linalg-fuse-elementwise-ops)
// culprit: pattern FuseElementwiseOps
// expect: MLIR 22.1.8: invalid-ir in linalg-fuse-elementwise-ops
// input: 2x1xi32=[0][0]
// input: 1x1xi32=[0]
// input: 1xi32=0

#map = affine_map<(d0, d1) -> (d0 + d1, d0)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0) -> (d0, 0)>
#map3 = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<2x1xi32>, %arg1: tensor<1x1xi32>, %arg2: tensor<1xi32>) -> tensor<1xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<2x1xi32>) outs(%arg1 : tensor<1x1xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1x1xi32>
  %1 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel"]} ins(%0 : tensor<1x1xi32>) outs(%arg2 : tensor<1xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1xi32>
  return %1 : tensor<1xi32>
}
