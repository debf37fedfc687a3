// shapefuzz-case: 1
// about: The `expand_shape` of a dynamic image to static sizes keeps a dynamic size
// listed: invalid-ir
// where: `iree-global-opt-convert-conv-to-im2col`
// origin: 6aea10c2ed3d
// target: iree
// passes: builtin.module(func.func(iree-global-opt-convert-conv-to-im2col))
// culprit: pattern iree_compiler::GlobalOptimization::ConvertConvToIm2Col
// expect: IREE 3.14.0: invalid-ir in iree-global-opt-convert-conv-to-im2col
// input: 1x1xi32=[-12]
// input: 2x1xi32=[-3][12]
// input: 1x1x2xi32=[[21 9]]

#map = affine_map<(d0, d1, d2, d3) -> (d0 + d3, d1)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
func.func @main(%arg0: tensor<1x?xi32>, %arg1: tensor<2x1xi32>, %arg2: tensor<1x1x2xi32>) -> tensor<1x1x2xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<1x?xi32>, tensor<2x1xi32>) outs(%arg2 : tensor<1x1x2xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    linalg.yield %out : i32
  } -> tensor<1x1x2xi32>
  return %0 : tensor<1x1x2xi32>
}
