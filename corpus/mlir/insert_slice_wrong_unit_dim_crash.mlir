// shapefuzz-case: 1
// about: Making an `insert_slice` more static crashes
// same-cause: extract_slice_wrong_unit_dim.mlir
// origin: 12d4d7343025
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern InsertSliceOpConstantArgumentFolder
// expect: MLIR 22.1.8: crash in canonicalize
// input: 1x1x2x1xi32=[[[0][0]]]
// input: 1x1x2xi32=[[0 0]]

func.func @main(%arg0: tensor<1x1x2x1xi32>, %arg1: tensor<?x1x2xi32>) -> tensor<1x1x2x1xi32> {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %inserted_slice = tensor.insert_slice %arg1 into %arg0[0, 0, 0, %c0] [%c1, 1, 2, 1] [1, 1, 1, 1] : tensor<?x1x2xi32> into tensor<1x1x2x1xi32>
  return %inserted_slice : tensor<1x1x2x1xi32>
}
