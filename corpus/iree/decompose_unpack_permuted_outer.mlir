// shapefuzz-case: 1
// about: The sizes of untiled dims are read without the outer permutation
// listed: wrong-pass
// where: `iree-codegen-decompose-pack-unpack-ops`
// upstream: decompose_unpack_permuted_outer.mlir
// origin: 20269e746524
// target: iree
// passes: builtin.module(func.func(iree-codegen-decompose-pack-unpack-ops))
// culprit: pattern linalg::DecomposeOuterUnitDimsUnPackOpPattern
// expect: IREE 3.14.0: wrong-result in iree-codegen-decompose-pack-unpack-ops
// input: 1x2x2xf32=[[0 0][0 0]]
// input: 1x2x1x2xf32=[[[0 0]][[0 0]]]

func.func @main(%arg0: tensor<1x2x2xf32>, %arg1: tensor<?x2x1x2xf32>) -> tensor<1x2x2xf32> {
  %unpack = linalg.unpack %arg1 outer_dims_perm = [1, 2, 0] inner_dims_pos = [1] inner_tiles = [2] into %arg0 : tensor<?x2x1x2xf32> -> tensor<1x2x2xf32>
  return %unpack : tensor<1x2x2xf32>
}
