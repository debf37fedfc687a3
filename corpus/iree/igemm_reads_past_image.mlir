// shapefuzz-case: 1
// about: The same with dims of two sizes reads past the image
// same-cause: igemm_swaps_reduction_dims.mlir
// origin: d8e28d39b39b
// target: iree
// passes: builtin.module(func.func(iree-codegen-convolution-to-igemm))
// culprit: pattern iree_compiler::IREE::LinalgExt::ConvertConvGeneric
// expect: IREE 3.14.0: wrong-result in iree-codegen-convolution-to-igemm
// input: 1x1x2xi32=[[-12 -7]]
// input: 1x1xi32=[3]
// input: 2x1xi32=[-6][6]

#map = affine_map<(d0, d1, d2, d3) -> (d2, d1 + d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d3)>
func.func @main(%arg0: tensor<1x1x2xi32>, %arg1: tensor<1x1xi32>, %arg2: tensor<2x1xi32>) -> tensor<1x1xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction", "reduction", "parallel"]} ins(%arg2, %arg0 : tensor<2x1xi32>, tensor<1x1x2xi32>) outs(%arg1 : tensor<1x1xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    linalg.yield %out : i32
  } -> tensor<1x1xi32>
  return %0 : tensor<1x1xi32>
}
