// shapefuzz-case: 1
// about: Constant padding becomes static, and the expanded pad's type stays dynamic
// listed: invalid-ir
// where: `iree-dispatch-creation-bubble-up-expand-shapes`, `iree-codegen-propagate-reshapes-by-expansion`
// culprit: pattern FoldReshapeWithProducerPadOpByExpansion
// upstream: expanded_pad_dynamic_type.mlir
// origin: 813f8d6fe1b6
// target: iree
// passes: builtin.module(func.func(iree-dispatch-creation-bubble-up-expand-shapes))
// culprit: pattern FoldPadWithProducerReshapeOpByExpansion
// expect: IREE 3.14.0: invalid-ir in iree-dispatch-creation-bubble-up-expand-shapes
// input: 1x1x2xi32=[[0 0]]
// input: i32=0
// input: index=2

func.func @main(%arg0: tensor<1x?x2xi32>, %arg1: i32, %arg2: index) -> tensor<?x2xi32> {
  %c0 = arith.constant 0 : index
  %collapsed = tensor.collapse_shape %arg0 [[0, 1], [2]] : tensor<1x?x2xi32> into tensor<?x2xi32>
  %collapsed_0 = tensor.collapse_shape %collapsed [[0, 1]] : tensor<?x2xi32> into tensor<?xi32>
  %expanded = tensor.expand_shape %collapsed_0 [[0, 1]] output_shape [1, %arg2] : tensor<?xi32> into tensor<1x?xi32>
  %padded = tensor.pad %expanded low[%c0, 0] high[0, 0] {
  ^bb0(%arg3: index, %arg4: index):
    tensor.yield %arg1 : i32
  } : tensor<1x?xi32> to tensor<?x2xi32>
  return %padded : tensor<?x2xi32>
}
