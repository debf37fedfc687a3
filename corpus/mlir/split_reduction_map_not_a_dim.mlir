// shapefuzz-case: 1
// about: A constant or a sum in an input map is read as a loop
// listed: wrong-read
// where: `structured.split_reduction`
// origin: 432def0b8c9e
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.split_reduction
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 2xi32=0 0
// input: 2x2x1xi32=[[0][0]][[0][0]]

#map = affine_map<(d0, d1) -> (d0, d1, 0)>
#map1 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<?x2x1xi32>) -> tensor<2xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg1 : tensor<?x2x1xi32>) outs(%arg0 : tensor<2xi32>) attrs =  {target0} {
  ^bb0(%in: i32, %out: i32):
    %1 = arith.xori %in, %out : i32
    linalg.yield %1 : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %init_or_alloc_op, %fill_op, %split_linalg_op, %combining_linalg_op = transform.structured.split_reduction %0 {split_factor = 2 : i64} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
