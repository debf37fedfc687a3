// shapefuzz-case: 1
// about: An `scf.if` that yields a constant or the result of an `scf.parallel` becomes the constant
// listed: wrong-run
// where: `int-range-optimizations`, `MaterializeKnownConstantValues`
// origin: 00b5af27f6ff
// target: transforms
// passes: builtin.module(int-range-optimizations)
// culprit: pattern MaterializeKnownConstantValues
// expect: MLIR 22.1.8: wrong-result in int-range-optimizations
// input: i1=0
// input: index=1
// input: i32=1
// input: i32=0

func.func @main(%c: i1, %n: index, %x: i32, %init: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%init) -> i32 {
    scf.reduce(%x : i32) {
    ^bb0(%a: i32, %b: i32):
      %s = arith.addi %a, %b : i32
      scf.reduce.return %s : i32
    }
  }
  %r = scf.if %c -> (i32) {
    scf.yield %zero : i32
  } else {
    scf.yield %sum : i32
  }
  return %r : i32
}
