// shapefuzz-case: 1
// about: Dropping a window's unit dim forgets that the input has unused rows
// listed: wrong-read
// where: `linalg-fold-unit-extent-dims`, `DropUnitDims`
// origin: 348df75ac5ff
// target: transforms
// passes: builtin.module(linalg-fold-unit-extent-dims)
// culprit: pattern DropUnitDims
// expect: MLIR 22.1.8: wrong-result in linalg-fold-unit-extent-dims
// input: 1xi32=0
// input: 2xi32=0 0
// input: 1xi32=0

#map = affine_map<(d0, d1) -> (d0 + d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: tensor<?xi32>, %arg1: tensor<2xi32>, %arg2: tensor<1xi32>) -> tensor<1xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"]} ins(%arg1, %arg0 : tensor<2xi32>, tensor<?xi32>) outs(%arg2 : tensor<1xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    linalg.yield %out : i32
  } -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
