// shapefuzz-case: 1
// about: An input dim with unused rows is dropped as a unit dim
// listed: invalid-ir
// where: `DownscaleSizeOneWindowed2DConvolution` and its depthwise twin
// origin: 1b2fb2cb3f92
// target: transforms
// passes: builtin.module(sf-decompose-convolutions)
// culprit: pattern linalg::DownscaleSizeOneWindowed2DConvolution
// culprit: pattern linalg::DownscaleDepthwiseConv2DNhwcHwcOp
// culprit: pattern linalg::DownscaleConv2DOp
// culprit: transform.structured.decompose
// expect: MLIR 22.1.8: invalid-ir in sf-decompose-convolutions
// input: 1x2x1x1xi32=[[[3]][[-4]]]
// input: 1x2x2x1xi32=[[[-4][-5]][[-16][-6]]]
// input: 1x1xi32=[-17]

func.func @main(%arg0: tensor<1x2x1x1xi32>, %arg1: tensor<1x2x2x1xi32>, %arg2: tensor<1x1xi32>) -> tensor<1x2x1x1xi32> {
  %0 = linalg.pooling_nhwc_max ins(%arg1, %arg2 : tensor<1x2x2x1xi32>, tensor<1x1xi32>) outs(%arg0 : tensor<1x2x1x1xi32>) -> tensor<1x2x1x1xi32>
  return %0 : tensor<1x2x1x1xi32>
}
