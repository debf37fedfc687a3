// shapefuzz-case: 1
// about: Dropping a window's unit dim forgets that the input has unused rows (3.6.0 too)
// listed: invalid-ir
// where: `iree-dispatch-creation-fold-unit-extent-dims`
// upstream: unit_dims_unused_rows.mlir
// origin: b2cc88aeb86a
// target: iree
// chip: cpu
// depth: dispatches
// culprit: pattern DropUnitDims
// expect: IREE 3.14.0: invalid-ir in iree-dispatch-creation-fold-unit-extent-dims
// expect: IREE 3.6.0: invalid-ir in iree-dispatch-creation-fold-unit-extent-dims
// input: 1x2xf32=[-8 7]
// input: 1xf32=-6
// input: 3xf32=-9 -5 1

#map = affine_map<(d0, d1) -> (d0 + d1)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: tensor<1x2xf32>, %arg1: tensor<1xf32>, %arg2: tensor<3xf32>) -> tensor<1xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"]} ins(%arg2, %arg0 : tensor<3xf32>, tensor<1x2xf32>) outs(%arg1 : tensor<1xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
