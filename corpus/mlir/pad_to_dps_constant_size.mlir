// shapefuzz-case: 1
// about: A pad of dynamic type whose size is a constant crashes, or gets a constant without a value
// listed: crash
// where: `structured.rewrite_in_destination_passing_style`
// origin: 72b56effdf07
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.rewrite_in_destination_passing_style
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xf32=0
// input: f32=0

func.func @main(%arg0: tensor<1xf32>, %arg1: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %padded = tensor.pad %arg0 low[%c0] high[0] {
  ^bb0(%arg2: index):
    tensor.yield %arg1 : f32
  } : tensor<1xf32> to tensor<?xf32>
  return %padded : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["tensor.pad"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.rewrite_in_destination_passing_style %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
