// shapefuzz-case: 1
// about: `linalg.index` still names the old loops
// same-cause: pack_stale_index.mlir
// origin: 03c7c1445c60
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.split_reduction
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 6xf32=9 -10 -8 -6 8 5
// input: f32=-2

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @main(%arg0: tensor<6xf32>, %arg1: tensor<f32>) -> tensor<f32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%arg0 : tensor<6xf32>) outs(%arg1 : tensor<f32>) attrs =  {target0} {
  ^bb0(%in: f32, %out: f32):
    %1 = linalg.index 0 : index
    %2 = arith.index_cast %1 : index to i32
    %3 = arith.sitofp %2 : i32 to f32
    %4 = arith.addf %3, %out : f32
    linalg.yield %4 : f32
  } -> tensor<f32>
  return %0 : tensor<f32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %init_or_alloc_op, %fill_op, %split_linalg_op, %combining_linalg_op = transform.structured.split_reduction %0 {split_factor = 2 : i64} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
