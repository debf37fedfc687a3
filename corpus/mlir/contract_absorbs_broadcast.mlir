// shapefuzz-case: 1
// about: Absorbing a broadcast leaves a reduction dim in one operand only
// listed: invalid-ir
// where: `structured.vectorize_children_and_apply_patterns`, `CombineContractBroadcastMask`
// origin: c26f5731ca6a
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern CombineContractBroadcastMask
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xi32=0
// input: 1xi32=0
// input: i32=0

#map = affine_map<(d0, d1) -> (d0)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> ()>
func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<1xi32>, %arg2: tensor<i32>) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["reduction", "reduction"]} ins(%arg1, %arg0 : tensor<1xi32>, tensor<1xi32>) outs(%arg2 : tensor<i32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %1 = arith.muli %in_0, %in : i32
    %2 = arith.addi %1, %out : i32
    linalg.yield %2 : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.vectorize_children_and_apply_patterns %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
