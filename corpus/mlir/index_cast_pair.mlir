// shapefuzz-case: 1
// about: A narrowing pair of index casts is folded away
// listed: wrong-run
// where: `canonicalize`, `IndexCastOfIndexCast` and its unsigned twin
// report: https://github.com/llvm/llvm-project/issues/90238
// origin: 84ec025094bd
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern IndexCastOfIndexCast
// culprit: pattern IndexCastUIOfIndexCastUI
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: index=2375725491095024367

func.func @main(%arg0: index) -> index {
  %0 = arith.index_cast %arg0 : index to i8
  %1 = arith.index_cast %0 : i8 to index
  return %1 : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.yield
  }
}
