// shapefuzz-case: 1
// about: A tile of an unpack is taken to start at an inner tile
// listed: wrong-pass
// where: `iree-codegen-decompose-pack-unpack-ops`
// upstream: fused_unpack_unaligned_tile.mlir
// origin: 39f8ce4e5265
// target: iree
// passes: builtin.module(func.func(iree-codegen-decompose-pack-unpack-ops{tile-outer-to-one=true}))
// culprit: iree-codegen-decompose-pack-unpack-ops
// expect: IREE 3.14.0: wrong-result in iree-codegen-decompose-pack-unpack-ops
// input: 3x2x2xi32=[[0 0][0 0]][[0 0][0 0]][[0 0][0 0]]
// input: i32=0
// input: 2x2x2x2xi32=[[[1 2][3 4]][[5 6][7 8]]][[[9 10][11 12]][[13 14][15 16]]]
// input: 3x4xi32=[0 0 0 0][0 0 0 0][0 0 0 0]
// input: 9xi32=0 0 0 0 0 0 0 0 0
// input: 3x3xi32=[0 0 0][0 0 0][0 0 0]

func.func @main(%arg0: tensor<3x2x2xi32>, %arg1: i32, %arg2: tensor<2x2x2x2xi32>, %arg3: tensor<3x4xi32>, %arg4: tensor<9xi32>, %arg5: tensor<3x3xi32>) -> tensor<3x4xi32> {
  %unpack = linalg.unpack %arg2 inner_dims_pos = [0] inner_tiles = [2] into %arg0 : tensor<2x2x2x2xi32> -> tensor<3x2x2xi32>
  %unpack_0 = linalg.unpack %unpack inner_dims_pos = [1] inner_tiles = [2] into %arg5 : tensor<3x2x2xi32> -> tensor<3x3xi32>
  %unpack_1 = linalg.unpack %unpack_0 inner_dims_pos = [0] inner_tiles = [3] into %arg4 : tensor<3x3xi32> -> tensor<9xi32>
  %pack = linalg.pack %unpack_1 padding_value(%arg1 : i32) inner_dims_pos = [0] inner_tiles = [4] into %arg3 : tensor<9xi32> -> tensor<3x4xi32>
  return %pack : tensor<3x4xi32>
}
