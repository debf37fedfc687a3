// shapefuzz-case: 1
// about: With static inputs and a dynamic output, the column tensor has no size
// listed: invalid-ir
// where: `structured.convert_conv2d_to_img2col`, `ConvertConv2DNhwcHwcf`
// origin: df10fd410854
// target: transforms
// passes: builtin.module(sf-convolutions-to-img2col)
// culprit: pattern linalg::ConvertConv2DNhwcHwcf
// expect: MLIR 22.1.8: invalid-ir in sf-convolutions-to-img2col
// input: 1x1x1x1xf32=[[[0]]]
// input: 1x1x1x1xf32=[[[0]]]
// input: 1x1x1x1xf32=[[[0]]]

func.func @main(%arg0: tensor<1x1x1x1xf32>, %arg1: tensor<1x1x1x1xf32>, %arg2: tensor<?x1x1x1xf32>) -> tensor<?x1x1x1xf32> {
  %0 = linalg.conv_2d_nhwc_hwcf ins(%arg0, %arg1 : tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>) outs(%arg2 : tensor<?x1x1x1xf32>) -> tensor<?x1x1x1xf32>
  return %0 : tensor<?x1x1x1xf32>
}
