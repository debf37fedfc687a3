// shapefuzz-case: 1
// about: An `scf.parallel` whose reduced value is the init of an `scf.while`, or whose reduction returns one of its arguments
// listed: crash
// where: `remove-dead-values`
// target: transforms
// passes: builtin.module(remove-dead-values)
// culprit: remove-dead-values
// expect: MLIR 22.1.8: crash in remove-dead-values

func.func @main(%a: i32, %b: i32, %go: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%a) -> i32 {
    %v = arith.index_cast %i : index to i32
    scf.reduce(%v : i32) {
    ^bb0(%x: i32, %y: i32):
      %s = arith.addi %x, %y : i32
      scf.reduce.return %s : i32
    }
  }
  %1 = scf.while (%x = %0) : (i32) -> i32 {
    scf.condition(%go) %x : i32
  } do {
  ^bb0(%x: i32):
    scf.yield %b : i32
  }
  return %1 : i32
}
