// shapefuzz-case: 1
// about: An input that is also a reduction's init is replaced by the accumulator
// listed: wrong-run
// where: `linalg.erase_unnecessary_inputs`, `FoldDuplicateInputBbArgs`
// origin: f7e211d02640
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern FoldDuplicateInputBbArgs
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: i32=1
// input: 2xi32=0 0
// input: i32=0

#map = affine_map<(d0) -> ()>
#map1 = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<i32>, %arg1: tensor<2xi32>, %arg2: tensor<i32>) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [#map, #map, #map1, #map], iterator_types = ["reduction"]} ins(%arg2, %arg0, %arg1 : tensor<i32>, tensor<i32>, tensor<2xi32>) outs(%arg2 : tensor<i32>) {
  ^bb0(%in: i32, %in_0: i32, %in_1: i32, %out: i32):
    %1 = arith.subi %in, %in_0 : i32
    linalg.yield %1 : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.linalg.erase_unnecessary_inputs
    } : !transform.any_op
    transform.yield
  }
}
