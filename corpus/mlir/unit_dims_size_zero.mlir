// shapefuzz-case: 1
// about: A dynamic dim that a map indexes with the constant 0 gets the size 0
// listed: wrong-run
// where: `linalg-fold-unit-extent-dims`, `DimOfReifyRankedShapedTypeOpInterface`
// origin: a2aa4bb4fba4
// target: transforms
// passes: builtin.module(linalg-fold-unit-extent-dims)
// culprit: pattern DimOfReifyRankedShapedTypeOpInterface
// expect: MLIR 22.1.8: wrong-result in linalg-fold-unit-extent-dims
// input: i32=0
// input: 1xi32=0
// input: 1xi32=0

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @main(%arg0: tensor<i32>, %arg1: tensor<?xi32>, %arg2: tensor<1xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg2 : tensor<1xi32>) outs(%arg1 : tensor<?xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %out : i32
  } -> tensor<?xi32>
  %dim = tensor.dim %0, %c0 : tensor<?xi32>
  %1 = tensor.empty(%dim) : tensor<?xi32>
  %2 = linalg.generic {indexing_maps = [#map1, #map], iterator_types = ["parallel"]} ins(%arg0 : tensor<i32>) outs(%1 : tensor<?xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<?xi32>
  return %2 : tensor<?xi32>
}
