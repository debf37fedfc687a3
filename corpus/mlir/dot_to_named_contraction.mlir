// shapefuzz-case: 1
// about: A `linalg.dot` becomes a `vector.contract` with a 0-D accumulator
// listed: invalid-ir
// where: `structured.vectorize` with `create_named_contraction`
// origin: f64048c33ac6
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.vectorize
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xf32=0
// input: f32=0

func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<f32>) -> tensor<f32> {
  %0 = linalg.dot {target0} ins(%arg0, %arg0 : tensor<1xf32>, tensor<1xf32>) outs(%arg1 : tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 {create_named_contraction} : !transform.any_op
    transform.yield
  }
}
