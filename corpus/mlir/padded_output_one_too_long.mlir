// shapefuzz-case: 1
// about: A dynamic output under a map such as `d0 + d1` comes back with the sum of the two extents as its size, which is one too many
// listed: wrong-read
// where: `structured.pad_tiling_interface`
// origin: c3b89b610f24
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.pad_tiling_interface
// needs: d[0-9] \+ d[0-9]
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 1x1xi32=[0]
// input: 1x1xi32=[0]

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0, d0 + d1)>
func.func @main(%arg0: tensor<1x1xi32>, %arg1: tensor<1x?xi32>) -> tensor<1x?xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<1x1xi32>) outs(%arg1 : tensor<1x?xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1x?xi32>
  return %0 : tensor<1x?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %padded, %pad = transform.structured.pad_tiling_interface %0 to padding_sizes [2, 0] {padding_values = [0 : i32, 0 : i32]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
