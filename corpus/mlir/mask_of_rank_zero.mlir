// shapefuzz-case: 1
// about: Dropping every dim leaves a `create_mask` without operands
// listed: invalid-ir
// where: `TransferReadDropUnitDimsPattern` and its twin for writes
// origin: fcca4d305128
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern TransferWriteDropUnitDimsPattern
// culprit: pattern TransferReadDropUnitDimsPattern
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xi32=0
// input: 1xi32=0

func.func @main(%arg0: memref<1xi32>, %arg1: vector<1xi32>) {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %0 = vector.create_mask %c1 : vector<1xi1>
  vector.transfer_write %arg1, %arg0[%c0], %0 : vector<1xi32>, memref<1xi32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.rank_reducing_subview_patterns
    } : !transform.any_op
    transform.yield
  }
}
