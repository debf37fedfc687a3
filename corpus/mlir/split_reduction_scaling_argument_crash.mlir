// shapefuzz-case: 1
// about: transform.structured.split_reduction crashes on linalg.generic with a reduction, in std::vector::_M_realloc_insert
// same-cause: split_reduction_scaling_argument.mlir
// needs: use_scaling_algorithm
// origin: 7597e6da5e2c
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.split_reduction
// expect: MLIR 22.1.8: crash in transform-interpreter
// input: 1x1x1x2xf32=[[[0 0]]]
// input: 1x1x1xf32=[[0]]

#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
func.func @main(%arg0: tensor<1x1x1x2xf32>, %arg1: tensor<1x1x1xf32>) -> tensor<1x1x1xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%arg0 : tensor<1x1x1x2xf32>) outs(%arg1 : tensor<1x1x1xf32>) attrs =  {target0} {
  ^bb0(%in: f32, %out: f32):
    %1 = arith.maximumf %out, %in : f32
    linalg.yield %1 : f32
  } -> tensor<1x1x1xf32>
  return %0 : tensor<1x1x1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %init_or_alloc_op, %fill_op, %split_linalg_op, %combining_linalg_op = transform.structured.split_reduction %0 {split_factor = 2 : i64, use_scaling_algorithm} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
