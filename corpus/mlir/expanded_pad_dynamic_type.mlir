// shapefuzz-case: 1
// about: Constant padding becomes static, and the expanded pad's type stays dynamic
// listed: invalid-ir
// where: `linalg-fuse-elementwise-ops`, `FoldPadWithProducerReshapeOpByExpansion`
// origin: c915afa3eae7
// target: transforms
// passes: builtin.module(linalg-fuse-elementwise-ops)
// culprit: pattern FoldPadWithProducerReshapeOpByExpansion
// expect: MLIR 22.1.8: invalid-ir in linalg-fuse-elementwise-ops
// input: 1x1x1xi32=[[0]]
// input: i32=0

func.func @main(%arg0: tensor<1x1x1xi32>, %arg1: i32) -> tensor<?x1xi32> {
  %c0 = arith.constant 0 : index
  %collapsed = tensor.collapse_shape %arg0 [[0], [1, 2]] : tensor<1x1x1xi32> into tensor<1x1xi32>
  %padded = tensor.pad %collapsed low[%c0, 0] high[0, 0] {
  ^bb0(%arg2: index, %arg3: index):
    tensor.yield %arg1 : i32
  } : tensor<1x1xi32> to tensor<?x1xi32>
  return %padded : tensor<?x1xi32>
}
