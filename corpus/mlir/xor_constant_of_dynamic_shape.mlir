// shapefuzz-case: 1
// about: `x ^ x` becomes a constant of dynamic shape, which verifies but does not parse
// listed: invalid-ir
// where: the folder of `arith.xori`
// report: https://github.com/llvm/llvm-project/pull/212072
// origin: 244c0a0d01fa
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: a folder
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xi32=0

func.func @main(%arg0: tensor<?xi32>) -> tensor<?xi32> {
  %0 = arith.xori %arg0, %arg0 : tensor<?xi32>
  return %0 : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
    } : !transform.any_op
    transform.yield
  }
}
