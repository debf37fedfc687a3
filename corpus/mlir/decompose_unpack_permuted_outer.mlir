// shapefuzz-case: 1
// about: The sizes of untiled dims are read without the outer permutation. Where the sizes happen to fit, the result is wrongly transposed
// listed: invalid-ir
// where: `DecomposeOuterUnitDimsUnPackOpPattern`
// needs: outer_dims_perm
// origin: ca6464101642
// target: transforms
// passes: builtin.module(sf-decompose-unit-pack)
// culprit: pattern linalg::DecomposeOuterUnitDimsUnPackOpPattern
// expect: MLIR 22.1.8: invalid-ir in sf-decompose-unit-pack
// input: 1x2x1xf32=[[0][0]]
// input: 2x1xf32=[0][0]

func.func @main(%arg0: tensor<1x2x1xf32>, %arg1: tensor<2x1xf32>) -> tensor<2x1xf32> {
  %unpack = linalg.unpack %arg0 outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [1] into %arg1 : tensor<1x2x1xf32> -> tensor<2x1xf32>
  return %unpack : tensor<2x1xf32>
}
