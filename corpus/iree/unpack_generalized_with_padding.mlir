// shapefuzz-case: 1
// about: An unpack that removes padding becomes a `collapse_shape`
// listed: invalid-ir
// where: `iree-preprocessing-convert-conv-to-channels-last`, `GeneralizeOuterUnitDimsUnPackOp`
// origin: d89e288e53a2
// target: iree
// passes: builtin.module(func.func(iree-preprocessing-convert-conv-to-channels-last))
// culprit: pattern iree_compiler::Preprocessing::GeneralizeOuterUnitDimsUnPackOp
// expect: IREE 3.14.0: invalid-ir in iree-preprocessing-convert-conv-to-channels-last
// input: 1x2xf32=[0 0]
// input: 1xf32=0

func.func @main(%arg0: tensor<1x2xf32>, %arg1: tensor<1xf32>) -> tensor<1xf32> {
  %unpack = linalg.unpack %arg0 inner_dims_pos = [0] inner_tiles = [2] into %arg1 : tensor<1x2xf32> -> tensor<1xf32>
  return %unpack : tensor<1xf32>
}
