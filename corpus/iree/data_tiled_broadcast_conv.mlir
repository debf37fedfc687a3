// shapefuzz-case: 1
// about: Data tiling of a convolution whose image is a broadcast, on gfx942
// listed: crash
// where: `iree-codegen-materialize-device-encoding`
// origin: 3da90c5bf641
// target: iree
// chip: gfx942
// depth: module
// iree-flag: --iree-dispatch-creation-data-tiling=true
// culprit: iree-codegen-materialize-device-encoding
// expect: IREE 3.14.0: crash in iree-codegen-materialize-device-encoding
// input: 2x2xf32=[2 -1][3 -9]
// input: 2x2x1xf32=[[6][1]][[-1][-4]]
// input: 2x1x1xf32=[[3]][[7]]
// input: 2x2x2xf32=[[-8 9][4 -9]][[-2 -11][-5 7]]

#map = affine_map<(d0, d1, d2) -> (d0, d1)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
func.func @main(%arg0: tensor<2x2xf32>, %arg1: tensor<2x2x1xf32>, %arg2: tensor<2x1x1xf32>, %arg3: tensor<2x2x2xf32>) -> tensor<2x1x1xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x2xf32>) outs(%arg3 : tensor<2x2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<2x2x2xf32>
  %1 = linalg.conv_1d_nwc_wcf ins(%0, %arg1 : tensor<2x2x2xf32>, tensor<2x2x1xf32>) outs(%arg2 : tensor<2x1x1xf32>) -> tensor<2x1x1xf32>
  return %1 : tensor<2x1x1xf32>
}
