// shapefuzz-case: 1
// about: transform.structured.fuse leaves invalid IR on tensor.pad with a dynamic shape: specified type 'tensor<?xf32>' does not match the inferred type 'tensor<1xf32>'
// same-cause: tiled_pad_static_type.mlir
// origin: 9cedf19a0008
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.fuse
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: f32=0
// input: f32=0
// input: 1xf32=0

func.func @main(%arg0: f32, %arg1: f32, %arg2: tensor<1xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %padded = tensor.pad %arg2 low[0] high[%c0] {
  ^bb0(%arg3: index):
    tensor.yield %arg0 : f32
  } {target0} : tensor<1xf32> to tensor<?xf32>
  %padded_0 = tensor.pad %padded low[0] high[0] {
  ^bb0(%arg3: index):
    tensor.yield %arg1 : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %padded_0 : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %transformed, %loops = transform.structured.fuse %0 tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
