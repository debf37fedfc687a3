// shapefuzz-case: 1
// about: A dynamic size of a depthwise convolution becomes a negative vector size. With a dynamic filter width that verifies, and no product is added
// listed: invalid-ir
// where: `structured.vectorize`
// needs: linalg\.depthwise.*\?
// origin: df4c9ca3e8b9
// target: transforms
// passes: builtin.module(transform-interpreter,canonicalize)
// culprit: transform.structured.vectorize
// culprit: pattern VectorizationPattern
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1x1x1xi32=[[1]]
// input: 1x1xi32=[1]
// input: 1x1x1xi32=[[0]]

func.func @main(%arg0: tensor<1x1x1xi32>, %arg1: tensor<?x1xi32>, %arg2: tensor<1x1x1xi32>) -> tensor<1x1x1xi32> {
  %0 = linalg.depthwise_conv_1d_nwc_wc {target0} ins(%arg0, %arg1 : tensor<1x1x1xi32>, tensor<?x1xi32>) outs(%arg2 : tensor<1x1x1xi32>) -> tensor<1x1x1xi32>
  return %0 : tensor<1x1x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 vector_sizes [1, 1, 1, 1] : !transform.any_op
    transform.yield
  }
}
