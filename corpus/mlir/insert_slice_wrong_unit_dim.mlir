// shapefuzz-case: 1
// about: Making an `insert_slice` more static adds another unit dim
// same-cause: extract_slice_wrong_unit_dim.mlir
// origin: 4105e35db068
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern InsertSliceOpConstantArgumentFolder
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: 1x2x1x1xf32=[[[0]][[0]]]
// input: 1x2x1xf32=[[0][0]]
// input: index=2

func.func @main(%arg0: tensor<1x2x1x1xf32>, %arg1: tensor<1x?x1xf32>, %arg2: index) -> tensor<1x2x1x1xf32> {
  %c0 = arith.constant 0 : index
  %inserted_slice = tensor.insert_slice %arg1 into %arg0[0, 0, 0, %c0] [1, %arg2, 1, 1] [1, 1, 1, 1] : tensor<1x?x1xf32> into tensor<1x2x1x1xf32>
  return %inserted_slice : tensor<1x2x1x1xf32>
}
