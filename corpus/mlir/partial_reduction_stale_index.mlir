// shapefuzz-case: 1
// about: `linalg.index` lacks the tile's offset
// same-cause: pack_stale_index.mlir
// origin: 3fe975cbe6b7
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.tile_reduction_using_for
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: i32=-15
// input: 2xi32=13 17

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @main(%arg0: tensor<i32>, %arg1: tensor<2xi32>) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%arg1 : tensor<2xi32>) outs(%arg0 : tensor<i32>) attrs =  {target0} {
  ^bb0(%in: i32, %out: i32):
    %1 = linalg.index 0 : index
    %2 = arith.index_cast %1 : index to i32
    %3 = arith.xori %out, %2 : i32
    linalg.yield %3 : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fill_op, %split_op, %combining_op, %for_op = transform.structured.tile_reduction_using_for %0 by tile_sizes = [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
