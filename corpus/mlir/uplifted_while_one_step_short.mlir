// shapefuzz-case: 1
// about: The counter of an `scf.while` that becomes an `scf.for` ends one step short
// listed: wrong-run
// where: `UpliftWhileOp`
// report: https://github.com/llvm/llvm-project/issues/219616
// target: transforms
// passes: builtin.module(sf-restructure-while)
// culprit: pattern UpliftWhileOp
// expect: MLIR 22.1.8: wrong-result in sf-restructure-while
// input: index=3

func.func @main(%end: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = scf.while (%i = %c0) : (index) -> index {
    %more = arith.cmpi slt, %i, %end : index
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    %next = arith.addi %i, %c1 : index
    scf.yield %next : index
  }
  return %0 : index
}
