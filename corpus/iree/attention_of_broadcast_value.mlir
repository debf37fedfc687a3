// shapefuzz-case: 1
// about: An attention whose value is a broadcast along the head dim
// listed: crash
// where: `iree-linalg-ext-convert-attention-to-online-attention`
// origin: c046fd85b351
// target: iree
// chip: cpu
// depth: module
// culprit: iree-linalg-ext-convert-attention-to-online-attention
// expect: IREE 3.14.0: crash in iree-linalg-ext-convert-attention-to-online-attention
// input: 1x2x2xf32=[[0 0][0 0]]
// input: 1x2xf32=[0 0]
// input: 1x2x2xf32=[[0 0][0 0]]
// input: 2x2xi1=[0 0][0 0]
// input: f32=0.0625
// input: 1x2x2xf32=[[0 0][0 0]]
// input: 1x2x2xf32=[[0 0][0 0]]

#map = affine_map<(d0, d1, d2) -> (d0, d1)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map2 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d3)>
#map3 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d4, d3)>
#map4 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d4, d2)>
#map5 = affine_map<(d0, d1, d2, d3, d4) -> ()>
#map6 = affine_map<(d0, d1, d2, d3, d4) -> (d1, d4)>
#map7 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2)>
func.func @main(%arg0: tensor<1x2x2xf32>, %arg1: tensor<1x2xf32>, %arg2: tensor<1x2x2xf32>, %arg3: tensor<2x2xi1>, %arg4: f32, %arg5: tensor<1x2x2xf32>, %arg6: tensor<1x2x2xf32>) -> (tensor<1x2x2xf32>, tensor<1x2x2xf32>) {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg1 : tensor<1x2xf32>) outs(%arg5 : tensor<1x2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<1x2x2xf32>
  %1 = "iree_linalg_ext.attention"(%arg2, %arg0, %0, %arg4, %arg3, %arg6) ({
  ^bb0(%arg7: f32):
    "iree_linalg_ext.yield"(%arg7) : (f32) -> ()
  }) {indexing_maps = [#map2, #map3, #map4, #map5, #map6, #map7]} : (tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1x2x2xf32>, f32, tensor<2x2xi1>, tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  return %0, %1 : tensor<1x2x2xf32>, tensor<1x2x2xf32>
}
