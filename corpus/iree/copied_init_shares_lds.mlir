// shapefuzz-case: 1
// about: The same for the copy of a transposed init
// same-cause: padded_init_shares_lds.mlir
// origin: cdbf91474c91
// target: iree
// chip: gfx1100
// depth: module
// culprit: iree-codegen-iree-comprehensive-bufferize
// expect: IREE 3.14.0: wrong-result in iree-codegen-iree-comprehensive-bufferize
// input: 2x2xf32=[-5 -6][-3 5]
// input: 2x2xf32=[-10 -9][-3 10]
// input: 2x2xf32=[-5 -4][-3 -7]

#map = affine_map<(d0, d1) -> (d1, d0)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map3 = affine_map<(d0, d1, d2) -> (d1, d2)>
func.func @main(%arg0: tensor<2x2xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<2x2xf32>) outs(%arg2 : tensor<2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<2x2xf32>
  %1 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["reduction", "parallel", "parallel"]} ins(%arg0 : tensor<2x2xf32>) outs(%0 : tensor<2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %out : f32
  } -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}
