// shapefuzz-case: 1
// about: transform.structured.flatten_elementwise leaves invalid IR on linalg.transpose: 'linalg.transpose' op input rank 0 does not match init rank 1
// same-cause: flatten_elementwise_named_op.mlir
// origin: bbbaa83cfad7
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.flatten_elementwise
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1x1xf32=[6]
// input: 1x1xf32=[-2]

func.func @main(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %transposed = linalg.transpose ins(%arg0 : tensor<1x1xf32>) outs(%arg1 : tensor<1x1xf32>) permutation = [1, 0]  {target1}
  return %transposed : tensor<1x1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.flatten_elementwise %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
