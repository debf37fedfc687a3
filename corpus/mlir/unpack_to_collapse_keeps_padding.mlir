// shapefuzz-case: 1
// about: A dynamic unpack that removes padding becomes a `collapse_shape`
// listed: wrong-run
// where: `SimplifyUnPackToCollapseShape`
// origin: d7d8f670597b
// target: transforms
// passes: builtin.module(sf-simplify-pack)
// culprit: pattern linalg::SimplifyUnPackToCollapseShape
// expect: MLIR 22.1.8: wrong-result in sf-simplify-pack
// input: 1x4xi32=[-15 21 -3 -9]
// input: index=4
// input: 3xi32=-17 16 -19

func.func @main(%arg0: tensor<1x?xi32>, %arg1: index, %arg2: tensor<?xi32>) -> tensor<?xi32> {
  %unpack = linalg.unpack %arg0 inner_dims_pos = [0] inner_tiles = [%arg1] into %arg2 : tensor<1x?xi32> -> tensor<?xi32>
  return %unpack : tensor<?xi32>
}
