// shapefuzz-case: 1
// about: A loop whose upper bound is a function argument
// listed: crash
// where: `structured.hoist_pad`
// origin: 50fa381c0905
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.hoist_pad
// expect: MLIR 22.1.8: crash in transform-interpreter
// input: index=1
// input: 1xi32=0
// input: 1xi32=0
// input: index=0
// input: index=1

func.func @main(%arg0: index, %arg1: tensor<1xi32>, %arg2: tensor<1xi32>, %arg3: index, %arg4: index) -> tensor<1xi32> {
  %0 = scf.for %arg5 = %arg3 to %arg0 step %arg4 iter_args(%arg6 = %arg2) -> (tensor<1xi32>) {
    %extracted_slice = tensor.extract_slice %arg1[%arg5] [1] [1] : tensor<1xi32> to tensor<1xi32>
    %c0_i32 = arith.constant 0 : i32
    %padded = tensor.pad %extracted_slice low[0] high[0] {
    ^bb0(%arg7: index):
      tensor.yield %c0_i32 : i32
    } {handle0} : tensor<1xi32> to tensor<1xi32>
    scf.yield %padded : tensor<1xi32>
  }
  return %0 : tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {handle0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.hoist_pad %0 by 1 loops : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
