// shapefuzz-case: 1
// about: An empty tile under a strided map gets a slice of negative size, and under a dilated window one that is out of bounds
// listed: wrong-read
// where: `structured.tile_using_forall`, `tile_reduction_using_forall`, `fuse`, `fuse_into_containing_op`, `split`
// needs: d[0-9] \* |d[0-9] \+ d[0-9]|linalg\.(conv|depthwise|pooling)
// origin: cf1cb4b6627c
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.tile_using_forall
// culprit: transform.structured.tile_using_for
// culprit: transform.structured.fuse
// culprit: transform.structured.fuse_into_containing_op
// culprit: transform.structured.split
// culprit: transform.structured.tile_reduction_using_for
// culprit: transform.structured.tile_reduction_using_forall
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 1xi32=0
// input: 1xi32=0

#map = affine_map<(d0) -> (d0 * 2)>
#map1 = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<1xi32>) -> tensor<1xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel"]} ins(%arg0 : tensor<1xi32>) outs(%arg1 : tensor<1xi32>) attrs =  {target1} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %out : i32
  } -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 num_threads [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
