// shapefuzz-case: 1
// about: The new block argument is put at the position of the reduction loop, which may be past the last argument
// listed: crash
// where: `structured.split_reduction` with `use_scaling_algorithm`
// needs: use_scaling_algorithm
// origin: 64bed758edb6
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.split_reduction
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: i32=0
// input: 2xi32=0 0
// input: i32=0

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @main(%arg0: tensor<i32>, %arg1: tensor<2xi32>, %arg2: i32) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%arg1 : tensor<2xi32>) outs(%arg0 : tensor<i32>) attrs =  {target0} {
  ^bb0(%in: i32, %out: i32):
    %1 = arith.addi %out, %arg2 : i32
    linalg.yield %1 : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %init_or_alloc_op, %fill_op, %split_linalg_op, %combining_linalg_op = transform.structured.split_reduction %0 {split_factor = 2 : i64, use_scaling_algorithm} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
