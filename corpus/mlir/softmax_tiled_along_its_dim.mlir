// shapefuzz-case: 1
// about: A `linalg.softmax` is tiled along its own dimension, and each tile is normalised by itself
// listed: wrong-read
// where: `structured.tile_using_for`
// report: https://github.com/llvm/llvm-project/pull/212117
// origin: 6d4749e451f7
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.tile_using_for
// needs: linalg.softmax
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 2xf32=0 0

func.func @main(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  %0 = linalg.softmax dimension(0) ins(%arg0 : tensor<2xf32>) outs(%arg0 : tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.softmax"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
