// shapefuzz-case: 1
// about: The sizes of untiled dims are read without the outer permutation
// same-cause: decompose_unpack_permuted_outer.mlir
// origin: 492c37775e29
// target: iree
// passes: builtin.module(func.func(iree-codegen-decompose-pack-unpack-ops))
// culprit: pattern linalg::DecomposeOuterUnitDimsUnPackOpPattern
// expect: IREE 3.14.0: invalid-ir in iree-codegen-decompose-pack-unpack-ops
// input: 2x1x1xf32=[[0]][[0]]
// input: 1x2xf32=[0 0]

func.func @main(%arg0: tensor<2x1x1xf32>, %arg1: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %unpack = linalg.unpack %arg0 outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [1] into %arg1 : tensor<2x1x1xf32> -> tensor<1x2xf32>
  return %unpack : tensor<1x2xf32>
}
