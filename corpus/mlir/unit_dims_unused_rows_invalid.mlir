// shapefuzz-case: 1
// about: DropUnitDims in linalg-fold-unit-extent-dims leaves invalid IR on linalg.generic: 'linalg.generic' op inferred input/output operand #0 has shape's dimension #1 to be 3, ...
// same-cause: unit_dims_unused_rows.mlir
// origin: b1bed9a3a061
// target: transforms
// passes: builtin.module(linalg-fold-unit-extent-dims)
// culprit: pattern DropUnitDims
// expect: MLIR 22.1.8: invalid-ir in linalg-fold-unit-extent-dims
// input: 3x2xi32=[0 0][0 0][0 0]
// input: 1x2xi32=[0 0]

#map = affine_map<(d0, d1) -> (d0 + d1, d1)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
func.func @main(%arg0: tensor<3x2xi32>, %arg1: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<3x2xi32>) outs(%arg1 : tensor<1x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1x2xi32>
  return %0 : tensor<1x2xi32>
}
