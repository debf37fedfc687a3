// shapefuzz-case: 1
// about: The strides of an `insert_slice`, and which dims it drops, are ignored
// listed: wrong-run
// where: `structured.vectorize`
// report: https://github.com/llvm/llvm-project/pull/221293
// needs: insert_slice.*\] \[(1, )*[%2-9][^]]*\] [:{]|insert_slice.*<[^ x]*(x[^ x]*)?> into tensor<[^ ]*x[^ ]*x
// origin: 4e18de334826
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern VectorizationPattern
// culprit: transform.structured.vectorize
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 2xf32=-7 -8
// input: 3xf32=3 -7 -5

func.func @main(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) -> tensor<3xf32> {
  %inserted_slice = tensor.insert_slice %arg0 into %arg1[0] [2] [2] : tensor<2xf32> into tensor<3xf32>
  return %inserted_slice : tensor<3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.vectorize_children_and_apply_patterns %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
