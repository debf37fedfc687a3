// shapefuzz-case: 1
// about: A slice of dynamic type is replaced by a fused producer of static type; the report is for IREE's own ops
// listed: invalid-ir
// where: `structured.fuse`
// report: https://github.com/iree-org/iree/pull/20211
// origin: 96b5a27870c6
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.fuse
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1x1x1x1xf32=[[[0]]]
// input: 1x1xf32=[0]
// input: 1x1x1x1xf32=[[[0]]]
// input: 1x1xf32=[0]

func.func @main(%arg0: tensor<1x1x1x1xf32>, %arg1: tensor<1x1xf32>, %arg2: tensor<1x1x?x1xf32>, %arg3: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %c1 = arith.constant 1 : index
  %0 = linalg.pooling_nhwc_sum ins(%arg0, %arg3 : tensor<1x1x1x1xf32>, tensor<1x1xf32>) outs(%arg2 : tensor<1x1x?x1xf32>) -> tensor<1x1x?x1xf32>
  %unpack = linalg.unpack %0 inner_dims_pos = [0, 1] inner_tiles = [%c1, 1] into %arg1 {target1} : tensor<1x1x?x1xf32> -> tensor<1x1xf32>
  return %unpack : tensor<1x1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %transformed, %loops:2 = transform.structured.fuse %0 tile_sizes [1, 1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
