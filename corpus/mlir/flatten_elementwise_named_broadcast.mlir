// shapefuzz-case: 1
// about: transform.structured.flatten_elementwise brings in undefined behaviour on linalg.broadcast
// same-cause: flatten_elementwise_broadcast.mlir
// needs: linalg\.broadcast
// origin: 8497ac2973c2
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.flatten_elementwise
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 2xi32=0 0
// input: 1x2xi32=[0 0]

func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %broadcasted = linalg.broadcast ins(%arg0 : tensor<2xi32>) outs(%arg1 : tensor<1x2xi32>) dimensions = [0]  {target0}
  return %broadcasted : tensor<1x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.flatten_elementwise %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
