// shapefuzz-case: 1
// about: The transpose of a dynamic filter has no size
// listed: invalid-ir
// where: `structured.transpose_conv2d`
// origin: 675a2f65592c
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.transpose_conv2d
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1x1x1x1xf32=[[[0]]]
// input: 1x1x1x1xf32=[[[0]]]
// input: 1x1x1x1xf32=[[[0]]]

func.func @main(%arg0: tensor<1x1x1x?xf32>, %arg1: tensor<1x1x1x1xf32>, %arg2: tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32> {
  %0 = linalg.conv_2d_nhwc_fhwc {target0} ins(%arg2, %arg0 : tensor<1x1x1x1xf32>, tensor<1x1x1x?xf32>) outs(%arg1 : tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
  return %0 : tensor<1x1x1x1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.transpose_conv2d %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
