// shapefuzz-case: 1
// about: A sum of a value from outside the op adds it once, and not in each step
// listed: wrong-read
// where: `structured.vectorize`
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.vectorize
// culprit: pattern VectorizationPattern
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: i32=3
// input: 1x2xi32=0
// input: 1xi32=0

func.func @main(%term: i32, %in: tensor<1x2xi32>, %init: tensor<1xi32>) -> tensor<1xi32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%in : tensor<1x2xi32>) outs(%init : tensor<1xi32>) {
  ^bb0(%x: i32, %sum: i32):
    %1 = arith.addi %sum, %term : i32
    linalg.yield %1 : i32
  } -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 : !transform.any_op
    transform.yield
  }
}
