// shapefuzz-case: 1
// about: Lanes out of bounds carry their value to the next trip, which should read the padding
// listed: wrong-read
// where: `structured.hoist_redundant_vector_transfers`
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.hoist_redundant_vector_transfers
// expect: MLIR 22.1.8: wrong-result in transform-interpreter

func.func @main(%m: memref<3xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i32
  %ones = arith.constant dense<1> : vector<4xi32>
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%last = %ones) -> vector<4xi32> {
    %v = vector.transfer_read %m[%c0], %pad : memref<3xi32>, vector<4xi32>
    %w = arith.addi %v, %ones : vector<4xi32>
    vector.transfer_write %w, %m[%c0] : vector<4xi32>, memref<3xi32>
    scf.yield %w : vector<4xi32>
  }
  return %r : vector<4xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %g = transform.structured.hoist_redundant_vector_transfers %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
