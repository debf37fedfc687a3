// shapefuzz-case: 1
// about: An attention whose query is also its key is expanded, and gets a key of the wrong rank
// listed: invalid-ir
// where: `iree-dispatch-creation-bubble-up-expand-shapes`
// origin: 97b268974579
// target: iree
// chip: cpu
// depth: dispatches
// culprit: pattern iree_compiler::IREE::LinalgExt::FoldWithConsumerReshapeByExpansion
// expect: IREE 3.14.0: invalid-ir in iree-dispatch-creation-bubble-up-expand-shapes
// input: 2x16x16xf32=[[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]][[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]]
// input: 2x16x1xf32=[[0][0][0][0][0][0][0][0][0][0][0][0][0][0][0][0]][[0][0][0][0][0][0][0][0][0][0][0][0][0][0][0][0]]
// input: f32=0.03125
// input: 2x2x8x1xi32=[[[0][0][0][0][0][0][0][0]][[0][0][0][0][0][0][0][0]]][[[0][0][0][0][0][0][0][0]][[0][0][0][0][0][0][0][0]]]
// input: 2x16x1xf32=[[0][0][0][0][0][0][0][0][0][0][0][0][0][0][0][0]][[0][0][0][0][0][0][0][0][0][0][0][0][0][0][0][0]]

#map = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d3)>
#map1 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d4, d3)>
#map2 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d4, d2)>
#map3 = affine_map<(d0, d1, d2, d3, d4) -> ()>
#map4 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d4)>
#map5 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
func.func @main(%arg0: tensor<2x16x16xf32>, %arg1: tensor<2x16x1xf32>, %arg2: f32, %arg3: tensor<2x2x8x1xi32>, %arg4: tensor<2x16x1xf32>) -> tensor<2x2x8x1xi32> {
  %0 = "iree_linalg_ext.attention"(%arg0, %arg0, %arg1, %arg2, %arg0, %arg4) ({
  ^bb0(%arg5: f32):
    "iree_linalg_ext.yield"(%arg5) : (f32) -> ()
  }) {indexing_maps = [#map, #map1, #map2, #map3, #map4, #map5]} : (tensor<2x16x16xf32>, tensor<2x16x16xf32>, tensor<2x16x1xf32>, f32, tensor<2x16x16xf32>, tensor<2x16x1xf32>) -> tensor<2x16x1xf32>
  %expanded = tensor.expand_shape %0 [[0], [1, 2], [3]] output_shape [2, 2, 8, 1] : tensor<2x16x1xf32> into tensor<2x2x8x1xf32>
  %1 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded : tensor<2x2x8x1xf32>) outs(%arg3 : tensor<2x2x8x1xi32>) {
  ^bb0(%in: f32, %out: i32):
    %2 = arith.fptosi %in : f32 to i64
    %3 = arith.trunci %2 : i64 to i32
    linalg.yield %3 : i32
  } -> tensor<2x2x8x1xi32>
  return %1 : tensor<2x2x8x1xi32>
}
