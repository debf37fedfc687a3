// shapefuzz-case: 1
// about: With a dynamic number of filters, a dynamic dim is collapsed into a static one
// listed: invalid-ir
// where: `iree-preprocessing-convert-conv-to-channels-last`, `ConvertLinalgConvNchwFchw`
// origin: bdc79c962633
// target: iree
// passes: builtin.module(func.func(iree-preprocessing-convert-conv-to-channels-last))
// culprit: pattern iree_compiler::Preprocessing::ConvertLinalgConvNchwFchw
// expect: IREE 3.14.0: invalid-ir in iree-preprocessing-convert-conv-to-channels-last
// input: 1x1x1x1xi32=[[[0]]]
// input: 1x1x1x1xi32=[[[0]]]
// input: 1x1x1x1xi32=[[[0]]]

func.func @main(%arg0: tensor<1x1x1x1xi32>, %arg1: tensor<?x1x1x1xi32>, %arg2: tensor<1x?x1x1xi32>) -> tensor<1x?x1x1xi32> {
  %0 = linalg.conv_2d_nchw_fchw ins(%arg0, %arg1 : tensor<1x1x1x1xi32>, tensor<?x1x1x1xi32>) outs(%arg2 : tensor<1x?x1x1xi32>) -> tensor<1x?x1x1xi32>
  return %0 : tensor<1x?x1x1xi32>
}
