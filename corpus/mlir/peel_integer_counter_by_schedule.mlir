// shapefuzz-case: 1
// about: The same under `loop.peel`
// same-cause: peel_integer_counter.mlir
// origin: 33ef9f324fc3
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.loop.peel
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: i32=0
// input: i32=1
// input: i32=1
// input: i32=0

func.func @main(%arg0: i32, %arg1: i32, %arg2: i32, %arg3: i32) -> i32 {
  %0 = scf.for %arg4 = %arg3 to %arg1 step %arg2 iter_args(%arg5 = %arg0) -> (i32)  : i32 {
    scf.yield %arg5 : i32
  } {target0}
  return %0 : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.cast %0 : !transform.any_op to !transform.op<"scf.for">
    %peeled_loop, %remainder_loop = transform.loop.peel %1 : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
