// shapefuzz-case: 1
// about: A sum over the last loop's `linalg.index` is reduced without a broadcast to all loops
// listed: invalid-ir
// where: `structured.vectorize`
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.vectorize
// culprit: pattern VectorizationPattern
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter

func.func @main(%in: tensor<2x4xi32>, %init: tensor<2xi32>) -> tensor<2xi32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%in : tensor<2x4xi32>) outs(%init : tensor<2xi32>) {
  ^bb0(%x: i32, %sum: i32):
    %1 = linalg.index 1 : index
    %2 = arith.index_cast %1 : index to i32
    %3 = arith.addi %sum, %2 : i32
    linalg.yield %3 : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 : !transform.any_op
    transform.yield
  }
}
