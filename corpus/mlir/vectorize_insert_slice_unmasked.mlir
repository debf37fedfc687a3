// shapefuzz-case: 1
// about: With a vector larger than the source, an `insert_slice` overwrites the elements after it
// listed: wrong-run
// where: `structured.vectorize`
// needs: vector_sizes
// origin: 060f8a7e0a90
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.vectorize
// culprit: pattern VectorizationPattern
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 2xi32=1 1
// input: 1xi32=0

func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<1xi32>) -> tensor<2xi32> {
  %inserted_slice = tensor.insert_slice %arg1 into %arg0[0] [1] [1] {target0} : tensor<1xi32> into tensor<2xi32>
  return %inserted_slice : tensor<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 vector_sizes [2] : !transform.any_op
    transform.yield
  }
}
