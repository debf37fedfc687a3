// shapefuzz-case: 1
// about: A named op keeps the `permutation` or `dimensions` of its old rank; the report is for `linalg.broadcast`
// listed: invalid-ir
// where: `structured.flatten_elementwise`
// report: https://github.com/llvm/llvm-project/pull/213641
// origin: 057950db782f
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.flatten_elementwise
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1x1xf32=[0]
// input: 1x1xf32=[0]

func.func @main(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %transposed = linalg.transpose ins(%arg1 : tensor<1x1xf32>) outs(%arg0 : tensor<1x1xf32>) permutation = [0, 1]  {target1}
  return %transposed : tensor<1x1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.flatten_elementwise %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
