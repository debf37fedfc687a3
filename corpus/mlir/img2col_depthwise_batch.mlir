// shapefuzz-case: 1
// about: The batch is folded into the channels of the input, but not of the filter
// origin: e8673ba431c8
// target: transforms
// passes: builtin.module(sf-convolutions-to-img2col)
// expect: MLIR 22.1.8: invalid-ir in sf-convolutions-to-img2col
// input: 1x1x1xi32=[[0]]
// input: 2x1x1x1xi32=[[[0]]][[[0]]]
// input: 2x1x1x1xi32=[[[0]]][[[0]]]

func.func @main(%arg0: tensor<1x1x1xi32>, %arg1: tensor<2x1x1x1xi32>, %arg2: tensor<2x1x1x1xi32>) -> tensor<2x1x1x1xi32> {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc ins(%arg1, %arg0 : tensor<2x1x1x1xi32>, tensor<1x1x1xi32>) outs(%arg2 : tensor<2x1x1x1xi32>) -> tensor<2x1x1x1xi32>
  return %0 : tensor<2x1x1x1xi32>
}
