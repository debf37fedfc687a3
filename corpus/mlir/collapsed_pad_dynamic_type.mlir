// shapefuzz-case: 1
// about: Constant padding becomes static, and the collapsed pad's type stays dynamic
// listed: invalid-ir
// where: `FoldReshapeWithProducerPadOpByCollapsing`
// origin: d019c1017e24
// target: transforms
// passes: builtin.module(sf-fuse-reshapes-by-collapsing)
// culprit: pattern FoldReshapeWithProducerPadOpByCollapsing
// expect: MLIR 22.1.8: invalid-ir in sf-fuse-reshapes-by-collapsing
// input: 1x1x1xf32=[[0]]
// input: f32=0

func.func @main(%arg0: tensor<1x?x1xf32>, %arg1: f32) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %padded = tensor.pad %arg0 low[0, 0, 0] high[%c0, 0, 0] {
  ^bb0(%arg2: index, %arg3: index, %arg4: index):
    tensor.yield %arg1 : f32
  } : tensor<1x?x1xf32> to tensor<?x?x1xf32>
  %collapsed = tensor.collapse_shape %padded [[0], [1, 2]] : tensor<?x?x1xf32> into tensor<?x?xf32>
  return %collapsed : tensor<?x?xf32>
}
