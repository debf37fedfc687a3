// shapefuzz-case: 1
// about: A widening `linalg.conv_1d` becomes an outer product of the narrow operands
// listed: invalid-ir
// where: `structured.vectorize`
// report: https://github.com/llvm/llvm-project/pull/179883
// origin: a4e7fb6c20cf
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern VectorizationPattern
// culprit: transform.structured.vectorize
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xi16=0
// input: 1xi16=0
// input: 1xi32=0

func.func @main(%arg0: tensor<1xi16>, %arg1: tensor<1xi16>, %arg2: tensor<1xi32>) -> tensor<1xi32> {
  %0 = linalg.conv_1d ins(%arg0, %arg1 : tensor<1xi16>, tensor<1xi16>) outs(%arg2 : tensor<1xi32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.vectorize_children_and_apply_patterns %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
