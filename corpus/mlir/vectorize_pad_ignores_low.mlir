// shapefuzz-case: 1
// about: A pad's static low padding is put after the source
// listed: wrong-run
// where: `structured.vectorize`
// report: https://github.com/llvm/llvm-project/pull/175869
// origin: eabb7fb2f73d
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.vectorize
// culprit: pattern VectorizationPattern
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 1xf32=0
// input: f32=1

func.func @main(%arg0: tensor<1xf32>, %arg1: f32) -> tensor<2xf32> {
  %padded = tensor.pad %arg0 low[1] high[0] {
  ^bb0(%arg2: index):
    tensor.yield %arg1 : f32
  } {target0} : tensor<1xf32> to tensor<2xf32>
  return %padded : tensor<2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 vector_sizes [2] : !transform.any_op
    transform.yield
  }
}
