// shapefuzz-case: 1
// about: OpWithOffsetSizesAndStridesConstantArgumentFolder in canonicalize crashes on tensor.expand_shape and tensor.extract_slice with a dynamic shape, in mlir::TensorType::hasRank
// same-cause: extract_slice_wrong_unit_dim.mlir
// origin: 865c8fb5e8b8
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern OpWithOffsetSizesAndStridesConstantArgumentFolder
// expect: MLIR 22.1.8: crash in canonicalize
// input: 1x2x1xf32=[[0][0]]

func.func @main(%arg0: tensor<1x2x1xf32>) -> tensor<?x1x2xf32> {
  %c1 = arith.constant 1 : index
  %extracted_slice = tensor.extract_slice %arg0[0, 0, 0] [%c1, 2, 1] [1, 1, 1] : tensor<1x2x1xf32> to tensor<?x2xf32>
  %expanded = tensor.expand_shape %extracted_slice [[0], [1, 2]] output_shape [%c1, 1, 2] : tensor<?x2xf32> into tensor<?x1x2xf32>
  return %expanded : tensor<?x1x2xf32>
}
