// shapefuzz-case: 1
// about: A channel dim that is static in the image and dynamic in the filter
// listed: invalid-ir
// where: `iree-preprocessing-convert-conv-to-channels-last`, `ConvertLinalgConvOp`
// origin: 70136f04c3e9
// target: iree
// passes: builtin.module(func.func(iree-preprocessing-convert-conv-to-channels-last))
// culprit: pattern iree_compiler::Preprocessing::ConvertLinalgConvOp
// expect: IREE 3.14.0: invalid-ir in iree-preprocessing-convert-conv-to-channels-last
// input: 1x1xf32=[-7]
// input: 1x1xf32=[6]
// input: 1xf32=3

#map = affine_map<(d0, d1, d2) -> (d0, d1 + d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d1)>
func.func @main(%arg0: tensor<1x1xf32>, %arg1: tensor<?x1xf32>, %arg2: tensor<1xf32>) -> tensor<1xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["reduction", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<1x1xf32>, tensor<?x1xf32>) outs(%arg2 : tensor<1xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    linalg.yield %out : f32
  } -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
