// shapefuzz-case: 1
// about: A pack with a dynamic tile becomes an `expand_shape` without sizes
// listed: invalid-ir
// where: `SimplifyPackToExpandShape`
// origin: bf3ee59ba915
// target: transforms
// passes: builtin.module(sf-simplify-pack)
// culprit: pattern linalg::SimplifyPackToExpandShape
// expect: MLIR 22.1.8: invalid-ir in sf-simplify-pack
// input: 1xi32=0
// input: index=1
// input: 1x1xi32=[0]

func.func @main(%arg0: tensor<?xi32>, %arg1: index, %arg2: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %pack = linalg.pack %arg0 inner_dims_pos = [0] inner_tiles = [%arg1] into %arg2 : tensor<?xi32> -> tensor<?x?xi32>
  return %pack : tensor<?x?xi32>
}
