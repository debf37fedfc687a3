// shapefuzz-case: 1
// about: The constant is read as a loop of another size
// same-cause: split_reduction_map_not_a_dim.mlir
// origin: 5dcb1a396aca
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.split_reduction
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 2xi32=0 0
// input: 1xi32=0
// input: 2xi32=0 0

#map = affine_map<(d0, d1) -> (d1)>
#map1 = affine_map<(d0, d1) -> (1)>
#map2 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<1xi32>, %arg2: tensor<2xi32>) -> tensor<1xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"]} ins(%arg2, %arg0 : tensor<2xi32>, tensor<2xi32>) outs(%arg1 : tensor<1xi32>) attrs =  {target0} {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %1 = arith.maxui %in_0, %out : i32
    linalg.yield %1 : i32
  } -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %init_or_alloc_op, %fill_op, %split_linalg_op, %combining_linalg_op = transform.structured.split_reduction %0 {split_factor = 2 : i64} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
