// shapefuzz-case: 1
// about: A dynamic source is inserted as a slice of static size
// listed: invalid-ir
// where: `DecomposeOuterUnitDimsPackOpPattern`
// origin: a00a5be85bda
// target: transforms
// passes: builtin.module(sf-decompose-unit-pack)
// culprit: pattern linalg::DecomposeOuterUnitDimsPackOpPattern
// expect: MLIR 22.1.8: invalid-ir in sf-decompose-unit-pack
// input: 1xi32=0
// input: 1xi32=0

func.func @main(%arg0: tensor<?xi32>, %arg1: tensor<1xi32>) -> tensor<1xi32> {
  %pack = linalg.pack %arg0 inner_dims_pos = [] inner_tiles = [] into %arg1 : tensor<?xi32> -> tensor<1xi32>
  return %pack : tensor<1xi32>
}
