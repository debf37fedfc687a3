// shapefuzz-case: 1
// about: The producer of an init is fused into a reduction loop, and starts the sum afresh in each trip. Schedules are meant to avoid this
// listed: disputed
// where: `structured.fuse`
// report: https://github.com/llvm/llvm-project/issues/58398
// needs: "reduction"|linalg\.([a-z_]*mat|dot|reduce|contract|conv|depthwise|pooling)
// origin: 9e944d8eba17
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.fuse
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 2xi32=1 1
// input: i32=0
// input: i32=0

func.func @main(%arg0: tensor<2xi32>, %arg1: i32, %arg2: tensor<i32>) -> tensor<i32> {
  %0 = linalg.fill ins(%arg1 : i32) outs(%arg2 : tensor<i32>) -> tensor<i32>
  %1 = linalg.dot ins(%arg0, %arg0 : tensor<2xi32>, tensor<2xi32>) outs(%0 : tensor<i32>) -> tensor<i32>
  return %1 : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.dot"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %transformed, %loops = transform.structured.fuse %0 tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
