// shapefuzz-case: 1
// about: Each trip reads the row that was extracted before the loop, and not the `iter_arg`
// listed: wrong-read
// where: `structured.hoist_redundant_vector_broadcasts`
// origin: 390f8394fcfe
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.hoist_redundant_vector_broadcasts
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 1xi32=1
// input: index=2
// input: index=0
// input: index=1

func.func @main(%arg0: vector<1xi32>, %arg1: index, %arg2: index, %arg3: index) -> vector<1xi32> {
  %0 = scf.for %arg4 = %arg2 to %arg1 step %arg3 iter_args(%arg5 = %arg0) -> (vector<1xi32>) {
    %1 = vector.extract %arg5[] : vector<1xi32> from vector<1xi32>
    %2 = arith.addi %1, %1 : vector<1xi32>
    %3 = vector.broadcast %2 : vector<1xi32> to vector<1xi32>
    scf.yield %3 : vector<1xi32>
  }
  return %0 : vector<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.hoist_redundant_vector_broadcasts %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
