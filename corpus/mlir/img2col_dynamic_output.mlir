// shapefuzz-case: 1
// about: The column tensor of a convolution with a dynamic output has no size
// origin: df10fd410854
// target: transforms
// passes: builtin.module(sf-convolutions-to-img2col)
// expect: MLIR 22.1.8: invalid-ir in sf-convolutions-to-img2col
// input: 1x1x1x1xf32=[[[0]]]
// input: 1x1x1x1xf32=[[[0]]]
// input: 1x1x1x1xf32=[[[0]]]

func.func @main(%arg0: tensor<1x1x1x1xf32>, %arg1: tensor<1x1x1x1xf32>, %arg2: tensor<?x1x1x1xf32>) -> tensor<?x1x1x1xf32> {
  %0 = linalg.conv_2d_nhwc_hwcf ins(%arg0, %arg1 : tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>) outs(%arg2 : tensor<?x1x1x1xf32>) -> tensor<?x1x1x1xf32>
  return %0 : tensor<?x1x1x1xf32>
}
