// shapefuzz-case: 1
// about: A pad of dynamic type is replaced by a value of static type
// listed: invalid-ir
// where: `structured.tile_using_for`, `fuse`, `vectorize`
// origin: a1c22be0550d
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.tile_using_for
// culprit: transform.structured.tile_using_forall
// culprit: transform.structured.fuse
// culprit: transform.structured.fuse_into_containing_op
// culprit: transform.structured.vectorize
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xf32=0
// input: f32=0

func.func @main(%arg0: tensor<1xf32>, %arg1: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %padded = tensor.pad %arg0 low[%c0] high[0] {
  ^bb0(%arg2: index):
    tensor.yield %arg1 : f32
  } {target0} : tensor<1xf32> to tensor<?xf32>
  return %padded : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
