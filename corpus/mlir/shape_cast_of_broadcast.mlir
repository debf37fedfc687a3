// shapefuzz-case: 1
// about: A `shape_cast` of a broadcast becomes a broadcast along another dim
// listed: wrong-run
// where: `canonicalize`, `ShapeCastBroadcastFolder`
// report: https://github.com/llvm/llvm-project/pull/190230
// origin: 8c03065a64d6
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern ShapeCastBroadcastFolder
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: 2x1xi32=[1][2]

func.func @main(%arg0: vector<2x1xi32>) -> vector<2x2xi32> {
  %0 = vector.broadcast %arg0 : vector<2x1xi32> to vector<2x2x1xi32>
  %1 = vector.shape_cast %0 : vector<2x2x1xi32> to vector<2x2xi32>
  return %1 : vector<2x2xi32>
}
