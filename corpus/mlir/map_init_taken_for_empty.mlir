// shapefuzz-case: 1
// about: transform.structured.eliminate_empty_tensors gives a wrong result on linalg.broadcast
// same-cause: map_init_not_copied.mlir
// origin: e26c37ce3a5d
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.eliminate_empty_tensors
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: f32=0
// input: f32=1

func.func @main(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<f32> {
  %0 = tensor.empty() : tensor<f32>
  %broadcasted = linalg.broadcast ins(%arg0 : tensor<f32>) outs(%0 : tensor<f32>) dimensions = []
  %mapped = linalg.map ins(%broadcasted : tensor<f32>) outs(%arg1 : tensor<f32>)
    (%in: f32, %init: f32) {
      linalg.yield %init : f32
    }
  return %mapped : tensor<f32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.eliminate_empty_tensors %0 : !transform.any_op
    transform.yield
  }
}
