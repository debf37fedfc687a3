// shapefuzz-case: 1
// about: A size of 0 becomes static, and the verifier checks a map such as `d0 * 2` at the iteration -1
// listed: invalid-ir
// where: `canonicalize`, `FoldTensorCastProducerOp`
// origin: 170212c7aee9
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern FoldTensorCastProducerOp
// expect: MLIR 22.1.8: invalid-ir in canonicalize
// input: 1xi32=0
// input: i32=0
// input: 0xi32=

#map = affine_map<(d0) -> (d0 * 2)>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<(d0) -> ()>
func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<i32>, %arg2: tensor<0xi32>) -> tensor<i32> {
  %cast = tensor.cast %arg2 : tensor<0xi32> to tensor<?xi32>
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["reduction"]} ins(%arg0, %cast : tensor<1xi32>, tensor<?xi32>) outs(%arg1 : tensor<i32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    linalg.yield %out : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
