// shapefuzz-case: 1
// about: A tile of an unpack that is also returned is written with a type of other static sizes
// listed: invalid-ir
// where: `iree-codegen-tile-and-distribute-to-workgroups-using-forall-op`
// origin: 7b8a4bfb9908
// target: iree
// chip: gfx942
// depth: module
// iree-flag: --iree-opt-level=O3
// culprit: iree-codegen-tile-and-distribute-to-workgroups-using-forall-op
// expect: IREE 3.14.0: invalid-ir in iree-codegen-tile-and-distribute-to-workgroups-using-forall-op
// input: 1x2x2xf32=[[0 0][0 0]]
// input: 2xf32=0 0
// input: 1x2xf32=[0 0]
// input: 1x2xf32=[0 0]

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
func.func @main(%arg0: tensor<1x2x2xf32>, %arg1: tensor<2xf32>, %arg2: tensor<1x2xf32>, %arg3: tensor<1x2xf32>) -> (tensor<1x2xf32>, tensor<1x2xf32>) {
  %unpack = linalg.unpack %arg0 inner_dims_pos = [0] inner_tiles = [2] into %arg3 : tensor<1x2x2xf32> -> tensor<1x2xf32>
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%unpack, %arg1 : tensor<1x2xf32>, tensor<2xf32>) outs(%arg2 : tensor<1x2xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %1 = arith.addf %in, %in_0 : f32
    linalg.yield %1 : f32
  } -> tensor<1x2xf32>
  return %unpack, %0 : tensor<1x2xf32>, tensor<1x2xf32>
}
