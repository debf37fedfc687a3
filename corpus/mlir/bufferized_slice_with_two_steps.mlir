// shapefuzz-case: 1
// about: one-shot-bufferize leaves invalid IR on tensor.extract_slice: expected result type to be 'memref<1x1x1xf32, strided<[2, 1, 2]>>' or a rank-reduced ...
// same-cause: bufferized_slice_wrong_layout.mlir
// origin: 855a01d69253
// target: transforms
// passes: builtin.module(one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map})
// culprit: one-shot-bufferize
// expect: MLIR 22.1.8: invalid-ir in one-shot-bufferize
// input: 1x1x1xf32=[[0]]

func.func @main(%arg0: tensor<1x1x1xf32>) -> tensor<1x1xf32> {
  %extracted_slice = tensor.extract_slice %arg0[0, 0, 0] [1, 1, 1] [2, 1, 2] : tensor<1x1x1xf32> to tensor<1x1xf32>
  return %extracted_slice : tensor<1x1xf32>
}
