// shapefuzz-case: 1
// about: The same for an empty tensor
// same-cause: empty_tile_negative_size.mlir
// needs: d[0-9] \* |d[0-9] \+ d[0-9]|linalg\.(conv|depthwise|pooling)
// origin: 953e406fee15
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.tile_using_forall
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 0x0xi32=
// input: 0x0xi32=

#map = affine_map<(d0, d1) -> (d1, d0 * 2)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
func.func @main(%arg0: tensor<?x?xi32>, %arg1: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<?x?xi32>) outs(%arg1 : tensor<?x?xi32>) attrs =  {target1} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 num_threads [0, 1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
