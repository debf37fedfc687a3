// shapefuzz-case: 1
// about: The partial result of a dynamic output has no size
// listed: invalid-ir
// where: `structured.split_reduction`
// origin: e00442d103a8
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.split_reduction
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xf32=0
// input: 1x2xf32=[0 0]

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: tensor<?xf32>, %arg1: tensor<1x2xf32>) -> tensor<?xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg1 : tensor<1x2xf32>) outs(%arg0 : tensor<?xf32>) attrs =  {target0} {
  ^bb0(%in: f32, %out: f32):
    %1 = arith.maximumf %out, %in : f32
    linalg.yield %1 : f32
  } -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %init_or_alloc_op, %fill_op, %split_linalg_op, %combining_linalg_op = transform.structured.split_reduction %0 {split_factor = 2 : i64} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
