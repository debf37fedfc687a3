// shapefuzz-case: 1
// about: transform.structured.flatten_elementwise leaves invalid IR on linalg.generic: 'linalg.generic' op expected operand #0 rank (1) to match the result rank of indexing_map ...
// same-cause: flatten_elementwise_broadcast.mlir
// origin: dc2107f35148
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.flatten_elementwise
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1x1xf32=[0]
// input: 1x1xf32=[0]

#map = affine_map<(d0, d1) -> (d0, 0)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
func.func @main(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<1x1xf32>) outs(%arg1 : tensor<1x1xf32>) attrs =  {target0} {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<1x1xf32>
  return %0 : tensor<1x1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.flatten_elementwise %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
