// shapefuzz-case: 1
// about: With a dynamic number of channels, the packed filter is collapsed along the wrong dims
// listed: wrong-pass
// where: `iree-preprocessing-convert-conv-to-channels-last`, `ConvertLinalgConvOp`
// origin: a6f221019b99
// target: iree
// passes: builtin.module(func.func(iree-preprocessing-convert-conv-to-channels-last))
// culprit: pattern iree_compiler::Preprocessing::ConvertLinalgConvOp
// expect: IREE 3.14.0: wrong-result in iree-preprocessing-convert-conv-to-channels-last
// input: 1x1x2x1xi32=[[[0][0]]]
// input: 1x1x2x1xi32=[[[0][0]]]
// input: 1x1x1x1xi32=[[[0]]]

func.func @main(%arg0: tensor<1x1x2x?xi32>, %arg1: tensor<1x?x?x?xi32>, %arg2: tensor<1x1x1x1xi32>) -> tensor<1x1x1x1xi32> {
  %0 = linalg.conv_2d_nhwc_fhwc ins(%arg0, %arg1 : tensor<1x1x2x?xi32>, tensor<1x?x?x?xi32>) outs(%arg2 : tensor<1x1x1x1xi32>) -> tensor<1x1x1x1xi32>
  return %0 : tensor<1x1x1x1xi32>
}
