// shapefuzz-case: 1
// about: A sum absorbs the reduction that gives its accumulator, whatever the kind of that one
// listed: wrong-read
// where: `ChainedReduction`
// origin: 18afdc7469aa
// target: transforms
// passes: builtin.module(sf-decompose-vector-ops)
// culprit: pattern ChainedReduction
// expect: MLIR 22.1.8: wrong-result in sf-decompose-vector-ops
// input: 1xi32=1
// input: i32=1

func.func @main(%arg0: vector<1xi32>, %arg1: i32) -> i32 {
  %0 = vector.reduction <or>, %arg0, %arg1 : vector<1xi32> into i32
  %1 = vector.reduction <add>, %arg0, %0 : vector<1xi32> into i32
  return %1 : i32
}
