// shapefuzz-case: 1
// about: The same for a `linalg.broadcast` from rank 0
// same-cause: flatten_elementwise_named_op.mlir
// origin: b70ebddad4b1
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.flatten_elementwise
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1x1xi32=[0]
// input: i32=0

func.func @main(%arg0: tensor<1x1xi32>, %arg1: tensor<i32>) -> tensor<1x1xi32> {
  %broadcasted = linalg.broadcast ins(%arg1 : tensor<i32>) outs(%arg0 : tensor<1x1xi32>) dimensions = [0, 1]  {target0}
  return %broadcasted : tensor<1x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.flatten_elementwise %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
