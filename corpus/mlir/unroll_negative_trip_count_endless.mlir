// shapefuzz-case: 1
// about: With a bound far below the other, the unrolled loop does not end
// same-cause: unroll_negative_trip_count.mlir
// origin: 9f0aea0ec42e
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.loop.unroll
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: index=0
// input: index=-9223372036854775808
// input: index=1

func.func @main(%arg0: index, %arg1: index, %arg2: index) -> index {
  %0 = scf.for %arg3 = %arg2 to %arg1 step %arg2 iter_args(%arg4 = %arg0) -> (index) {
    %1 = arith.addi %arg4, %arg3 : index
    scf.yield %1 : index
  } {target0}
  return %0 : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %0 {factor = 2 : i64} : !transform.any_op
    transform.yield
  }
}
