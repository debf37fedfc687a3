// shapefuzz-case: 1
// about: The same for a sum
// same-cause: narrowing_keeps_nsw.mlir
// origin: 7e227528f4f6
// target: transforms
// passes: builtin.module(arith-int-range-narrowing{int-bitwidths-supported=8,16,32})
// culprit: pattern NarrowElementwise
// expect: MLIR 22.1.8: wrong-result in arith-int-range-narrowing
// input: index=3

func.func @main(%arg0: index) -> index {
  %c25 = arith.constant 25 : index
  %c4 = arith.constant 4 : index
  %0 = arith.remui %arg0, %c4 : index
  %c35 = arith.constant 35 : index
  %1 = arith.muli %0, %c35 overflow<nsw> : index
  %2 = arith.addi %1, %c25 overflow<nsw> : index
  return %2 : index
}
