// shapefuzz-case: 1
// about: A chain of reshapes of a cast, in which a dynamic size is a constant
// listed: crash
// where: `iree-codegen-propagate-reshapes-by-expansion`
// origin: 71ff583506af
// target: iree
// passes: builtin.module(func.func(iree-codegen-propagate-reshapes-by-expansion))
// culprit: iree-codegen-propagate-reshapes-by-expansion
// expect: IREE 3.14.0: crash in iree-codegen-propagate-reshapes-by-expansion
// input: 1x1x1x1xi32=[[[0]]]

func.func @main(%arg0: tensor<1x1x1x1xi32>) -> tensor<1x?x1xi32> {
  %c1 = arith.constant 1 : index
  %cast = tensor.cast %arg0 : tensor<1x1x1x1xi32> to tensor<1x1x1x?xi32>
  %collapsed = tensor.collapse_shape %cast [[0, 1, 2], [3]] : tensor<1x1x1x?xi32> into tensor<1x?xi32>
  %expanded = tensor.expand_shape %collapsed [[0], [1, 2, 3]] output_shape [1, %c1, 1, 1] : tensor<1x?xi32> into tensor<1x?x1x1xi32>
  %collapsed_0 = tensor.collapse_shape %expanded [[0], [1], [2, 3]] : tensor<1x?x1x1xi32> into tensor<1x?x1xi32>
  return %collapsed_0 : tensor<1x?x1xi32>
}
