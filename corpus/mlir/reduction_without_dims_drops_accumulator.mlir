// shapefuzz-case: 1
// about: A reduction over no dim is folded to its source, without the accumulator
// listed: disputed
// where: the folder of `vector.multi_reduction`
// report: https://github.com/llvm/llvm-project/pull/188983
// origin: 67ede1c2d885
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: a folder
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: 1xi32=0
// input: 1xi32=1

func.func @main(%arg0: vector<1xi32>, %arg1: vector<1xi32>) -> vector<1xi32> {
  %0 = vector.multi_reduction <add>, %arg0, %arg1 [] : vector<1xi32> to vector<1xi32>
  return %0 : vector<1xi32>
}
