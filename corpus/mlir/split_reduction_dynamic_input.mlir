// shapefuzz-case: 1
// about: An input's dynamic size along the reduction is expanded to static sizes
// listed: invalid-ir
// where: `structured.split_reduction`
// origin: b26c8486e75b
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.split_reduction
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 3xf32=0 0 0
// input: 3xf32=0 0 0
// input: f32=0

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @main(%arg0: tensor<?xf32>, %arg1: tensor<3xf32>, %arg2: tensor<f32>) -> tensor<f32> {
  %0 = linalg.generic {indexing_maps = [#map, #map, #map1], iterator_types = ["reduction"]} ins(%arg1, %arg0 : tensor<3xf32>, tensor<?xf32>) outs(%arg2 : tensor<f32>) attrs =  {target0} {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %1 = arith.addf %in_0, %out : f32
    linalg.yield %1 : f32
  } -> tensor<f32>
  return %0 : tensor<f32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %init_or_alloc_op, %fill_op, %split_linalg_op, %combining_linalg_op = transform.structured.split_reduction %0 {split_factor = 3 : i64} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
