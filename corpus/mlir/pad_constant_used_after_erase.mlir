// shapefuzz-case: 1
// about: A constant inside the pad's region is used after the region is erased
// listed: invalid-ir
// where: `PadOp::getConstantPaddingValue`, in tiling, `structured.vectorize` and `DropPadUnitDims`
// report: https://github.com/llvm/llvm-project/issues/203813
// origin: 74c4f6e4019b
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.tile_using_for
// culprit: transform.structured.tile_using_forall
// culprit: transform.structured.fuse
// culprit: transform.structured.fuse_into_containing_op
// culprit: transform.structured.vectorize
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xi32=0

func.func @main(%arg0: tensor<1xi32>) -> tensor<2xi32> {
  %padded = tensor.pad %arg0 low[0] high[1] {
  ^bb0(%arg1: index):
    %c0_i32 = arith.constant 0 : i32
    tensor.yield %c0_i32 : i32
  } : tensor<1xi32> to tensor<2xi32>
  return %padded : tensor<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["tensor.pad"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
