// shapefuzz-case: 1
// about: The first index of a disjoint `linearize_index`, which may be negative, replaces a result that is taken `mod` its basis
// listed: wrong-run
// where: `canonicalize`, `CancelDelinearizeOfLinearizeDisjointExactTail`
// contrived: the index is negative
// origin: 59a9b9af71cd
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern CancelDelinearizeOfLinearizeDisjointExactTail
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: index=-1
// input: index=0

func.func @main(%arg0: index, %arg1: index) -> index {
  %0 = affine.linearize_index disjoint [%arg0, %arg1] by (1, 3) : index
  %1:3 = affine.delinearize_index %0 into (1, 3) : index, index, index
  return %1#1 : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.yield
  }
}
