// shapefuzz-case: 1
// about: The batch is folded into the channels of the input, but not of the filter
// listed: invalid-ir
// where: `structured.convert_conv2d_to_img2col`, `ConvertDepthwiseConv2DNhwcHwc`
// report: https://github.com/llvm/llvm-project/issues/225252
// origin: e8673ba431c8
// target: transforms
// passes: builtin.module(sf-convolutions-to-img2col)
// culprit: pattern linalg::ConvertDepthwiseConv2DNhwcHwc
// expect: MLIR 22.1.8: invalid-ir in sf-convolutions-to-img2col
// input: 1x1x1xi32=[[0]]
// input: 2x1x1x1xi32=[[[0]]][[[0]]]
// input: 2x1x1x1xi32=[[[0]]][[[0]]]

func.func @main(%arg0: tensor<1x1x1xi32>, %arg1: tensor<2x1x1x1xi32>, %arg2: tensor<2x1x1x1xi32>) -> tensor<2x1x1x1xi32> {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc ins(%arg1, %arg0 : tensor<2x1x1x1xi32>, tensor<1x1x1xi32>) outs(%arg2 : tensor<2x1x1x1xi32>) -> tensor<2x1x1x1xi32>
  return %0 : tensor<2x1x1x1xi32>
}
