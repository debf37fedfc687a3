// shapefuzz-case: 1
// about: The slow path of a write applies the offset to the temporary buffer, not to the destination
// listed: wrong-run
// where: `vector.split_transfer_full_partial`, `VectorTransferFullPartialRewriter`
// origin: ce4dcd9b3042
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern VectorTransferFullPartialRewriter
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: index=1
// input: 2xf32=0 0
// input: 2xf32=1 1

func.func @main(%arg0: index, %arg1: memref<2xf32>, %arg2: vector<2xf32>) {
  vector.transfer_write %arg2, %arg1[%arg0] : vector<2xf32>, memref<2xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.split_transfer_full_partial
    } : !transform.any_op
    transform.yield
  }
}
