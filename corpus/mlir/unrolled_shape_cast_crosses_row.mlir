// shapefuzz-case: 1
// about: A piece of a `shape_cast` runs past the end of a row of its source. **Only `shapefuzz-opt` shows it**: the stock test pass has other, fixed shapes
// listed: invalid-ir
// where: `UnrollShapeCastPattern`
// origin: 9d842cb076d6
// target: transforms
// passes: builtin.module(sf-unroll-vectors)
// culprit: pattern UnrollShapeCastPattern
// expect: MLIR 22.1.8: invalid-ir in sf-unroll-vectors
// input: 2x3xi32=[0 0 0][0 0 0]

func.func @main(%arg0: vector<2x3xi32>) -> vector<6xi32> {
  %0 = vector.shape_cast %arg0 : vector<2x3xi32> to vector<6xi32>
  return %0 : vector<6xi32>
}
