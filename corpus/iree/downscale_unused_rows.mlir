// shapefuzz-case: 1
// about: An input dim with unused rows is dropped as a unit dim
// listed: invalid-ir
// where: `iree-codegen-decompose-convolution-to-lower-dim-ops`
// upstream: downscale_unused_rows.mlir
// origin: e2260065759b
// target: iree
// passes: builtin.module(func.func(iree-codegen-decompose-convolution-to-lower-dim-ops))
// culprit: pattern DownscaleSizeOneWindowedConvolution
// expect: IREE 3.14.0: invalid-ir in iree-codegen-decompose-convolution-to-lower-dim-ops
// input: 1x2x2x1xi32=[[[3][-4]][[1][-13]]]
// input: 1x1x1x1xi32=[[[15]]]
// input: 2x1xi32=[18][-6]

func.func @main(%arg0: tensor<1x2x2x1xi32>, %arg1: tensor<1x1x1x1xi32>, %arg2: tensor<2x1xi32>) -> tensor<1x1x1x1xi32> {
  %0 = linalg.pooling_nhwc_max ins(%arg0, %arg2 : tensor<1x2x2x1xi32>, tensor<2x1xi32>) outs(%arg1 : tensor<1x1x1x1xi32>) -> tensor<1x1x1x1xi32>
  return %0 : tensor<1x1x1x1xi32>
}
