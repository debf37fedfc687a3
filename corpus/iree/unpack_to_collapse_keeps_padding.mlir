// shapefuzz-case: 1
// about: A dynamic unpack that removes padding becomes a `collapse_shape`
// listed: wrong-pass
// where: `iree-global-opt-simplify-pack-unpack`
// upstream: unpack_to_collapse_keeps_padding.mlir
// origin: 643563c24cfc
// target: iree
// passes: builtin.module(func.func(iree-global-opt-simplify-pack-unpack))
// culprit: pattern linalg::SimplifyUnPackToCollapseShape
// expect: IREE 3.14.0: wrong-result in iree-global-opt-simplify-pack-unpack
// input: 1x9xf32=[9 1 -10 -4 -6 -5 -3 -8 3]
// input: 5xf32=-5 9 6 2 8
// input: index=9

func.func @main(%arg0: tensor<1x?xf32>, %arg1: tensor<?xf32>, %arg2: index) -> tensor<?xf32> {
  %unpack = linalg.unpack %arg0 inner_dims_pos = [0] inner_tiles = [%arg2] into %arg1 : tensor<1x?xf32> -> tensor<?xf32>
  return %unpack : tensor<?xf32>
}
