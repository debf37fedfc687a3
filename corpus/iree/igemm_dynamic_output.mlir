// shapefuzz-case: 1
// about: A convolution with static inputs and a dynamic output
// listed: crash
// where: `iree-codegen-convolution-to-igemm`
// origin: 7f4e5b3df79d
// target: iree
// passes: builtin.module(func.func(iree-codegen-convolution-to-igemm))
// culprit: iree-codegen-convolution-to-igemm
// expect: IREE 3.14.0: crash in iree-codegen-convolution-to-igemm
// input: 1x1x1x1x1xi32=[[[[-11]]]]
// input: 1x1x1x1x1xi32=[[[[-4]]]]
// input: 1x1x1x1x1xi32=[[[[-16]]]]

func.func @main(%arg0: tensor<1x1x1x1x1xi32>, %arg1: tensor<1x1x1x1x1xi32>, %arg2: tensor<1x1x?x1x1xi32>) -> tensor<1x1x?x1x1xi32> {
  %0 = linalg.conv_3d_ncdhw_fcdhw ins(%arg0, %arg1 : tensor<1x1x1x1x1xi32>, tensor<1x1x1x1x1xi32>) outs(%arg2 : tensor<1x1x?x1x1xi32>) -> tensor<1x1x?x1x1xi32>
  return %0 : tensor<1x1x?x1x1xi32>
}
