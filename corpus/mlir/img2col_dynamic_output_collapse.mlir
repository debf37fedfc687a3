// shapefuzz-case: 1
// about: linalg::ConvertConv2DNhwcHwcf in sf-convolutions-to-img2col leaves invalid IR on linalg.conv_2d_nhwc_hwcf with a dynamic shape and a reduction: 'tensor.collapse_shape' op expected dimension 1 of collapsed type to be static value of 1
// same-cause: img2col_dynamic_output.mlir
// origin: 9caedb4af980
// target: transforms
// passes: builtin.module(sf-convolutions-to-img2col)
// culprit: pattern linalg::ConvertConv2DNhwcHwcf
// expect: MLIR 22.1.8: invalid-ir in sf-convolutions-to-img2col
// input: 1x1x1x1xi32=[[[0]]]
// input: 1x1x1x1xi32=[[[0]]]
// input: 1x1x1x1xi32=[[[0]]]

func.func @main(%arg0: tensor<1x1x1x1xi32>, %arg1: tensor<1x1x1x1xi32>, %arg2: tensor<1x1x1x?xi32>) -> tensor<1x1x1x?xi32> {
  %0 = linalg.conv_2d_nhwc_hwcf ins(%arg0, %arg1 : tensor<1x1x1x1xi32>, tensor<1x1x1x1xi32>) outs(%arg2 : tensor<1x1x1x?xi32>) -> tensor<1x1x1x?xi32>
  return %0 : tensor<1x1x1x?xi32>
}
