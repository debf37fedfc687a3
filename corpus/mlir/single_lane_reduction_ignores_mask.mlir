// shapefuzz-case: 1
// about: A masked sum of one lane without an accumulator gives that lane, although it is off
// listed: wrong-read
// where: `canonicalize`, `ElideSingleElementReduction`
// origin: ae1136cc6cff
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern ElideSingleElementReduction
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: 1xi32=1
// input: 1xi1=0

func.func @main(%arg0: vector<1xi32>, %arg1: vector<1xi1>) -> i32 {
  %0 = vector.mask %arg1 { vector.reduction <add>, %arg0 : vector<1xi32> into i32 } : vector<1xi1> -> i32
  return %0 : i32
}
