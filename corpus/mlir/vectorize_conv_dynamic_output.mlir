// shapefuzz-case: 1
// about: The dynamic size of a convolution's output is used as a vector size
// origin: 85b8c48d4a7e
// target: transforms
// passes: builtin.module(transform-interpreter)
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1x1x1xf32=[[0]]
// input: 1x1xf32=[0]
// input: 1x1x1xf32=[[0]]

func.func @main(%arg0: tensor<1x1x1xf32>, %arg1: tensor<1x1xf32>, %arg2: tensor<?x1x1xf32>) -> tensor<?x1x1xf32> {
  %0 = linalg.depthwise_conv_1d_nwc_wc {target0} ins(%arg0, %arg1 : tensor<1x1x1xf32>, tensor<1x1xf32>) outs(%arg2 : tensor<?x1x1xf32>) -> tensor<?x1x1xf32>
  return %0 : tensor<?x1x1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 : !transform.any_op
    transform.yield
  }
}
