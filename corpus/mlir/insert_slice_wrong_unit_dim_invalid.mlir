// shapefuzz-case: 1
// about: InsertSliceOpConstantArgumentFolder in canonicalize leaves invalid IR on tensor.insert_slice with a dynamic shape: 'tensor.cast' op operand type 'tensor<?x2xi32>' and result type 'tensor<2x1xi32>' are ...
// same-cause: extract_slice_wrong_unit_dim.mlir
// origin: facf6b10978d
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern InsertSliceOpConstantArgumentFolder
// expect: MLIR 22.1.8: invalid-ir in canonicalize
// input: 1x2x1xi32=[[0][0]]
// input: 1x2xi32=[0 0]

func.func @main(%arg0: tensor<1x2x1xi32>, %arg1: tensor<?x2xi32>) -> tensor<1x2x1xi32> {
  %c1 = arith.constant 1 : index
  %inserted_slice = tensor.insert_slice %arg1 into %arg0[0, 0, 0] [%c1, 2, 1] [1, 1, 1] : tensor<?x2xi32> into tensor<1x2x1xi32>
  return %inserted_slice : tensor<1x2x1xi32>
}
