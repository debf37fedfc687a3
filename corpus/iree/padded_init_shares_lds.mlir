// shapefuzz-case: 1
// about: Each thread's temporary, such as its part of a padded init or result, is put in the same LDS buffer
// listed: wrong-gpu
// where: `iree-codegen-iree-comprehensive-bufferize`
// target: iree
// chip: gfx942
// iree-flag: --iree-opt-level=O3
// depth: module
// culprit: iree-codegen-iree-comprehensive-bufferize
// expect: IREE 3.14.0: race in iree-codegen-iree-comprehensive-bufferize
// input: 3x2x2x4xi8=1
// input: 2x2x1x2xi8=1

func.func @main(%image: tensor<3x2x2x4xi8>, %filter: tensor<2x2x1x2xi8>) -> tensor<3x2x2x1xi32> {
  %c2 = arith.constant 2 : i32
  %empty = tensor.empty() : tensor<3x2x2x1xi32>
  %init = linalg.fill ins(%c2 : i32) outs(%empty : tensor<3x2x2x1xi32>) -> tensor<3x2x2x1xi32>
  %0 = linalg.conv_2d_nchw_fchw {dilations = dense<[1, 3]> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%image, %filter : tensor<3x2x2x4xi8>, tensor<2x2x1x2xi8>) outs(%init : tensor<3x2x2x1xi32>) -> tensor<3x2x2x1xi32>
  return %0 : tensor<3x2x2x1xi32>
}
