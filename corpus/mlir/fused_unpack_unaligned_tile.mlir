// shapefuzz-case: 1
// about: A tile of an unpack is taken to start at an inner tile, from its size's upper bound
// listed: wrong-run
// where: `structured.fuse`
// report: https://github.com/iree-org/iree/issues/20421
// origin: 9c25534fe283
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.fuse
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 1x1x3x2xf32=[[[7 -3][5 -1][3 -4]]]
// input: 3x2xf32=[-10 7][-6 2][-5 -3]
// input: 6xf32=8 -7 11 -9 6 7
// input: 6xf32=-11 -3 -5 -6 -4 3

func.func @main(%arg0: tensor<1x1x3x2xf32>, %arg1: tensor<3x2xf32>, %arg2: tensor<6xf32>, %arg3: tensor<6xf32>) -> tensor<6xf32> {
  %unpack = linalg.unpack %arg0 inner_dims_pos = [0, 1] inner_tiles = [3, 2] into %arg1 : tensor<1x1x3x2xf32> -> tensor<3x2xf32>
  %unpack_0 = linalg.unpack %unpack inner_dims_pos = [0] inner_tiles = [2] into %arg3 : tensor<3x2xf32> -> tensor<6xf32>
  %unpack_1 = linalg.unpack %unpack_0 inner_dims_pos = [] inner_tiles = [] into %arg2 {target0} : tensor<6xf32> -> tensor<6xf32>
  return %unpack_1 : tensor<6xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %transformed, %loops = transform.structured.fuse %0 tile_sizes [5] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
