// shapefuzz-case: 1
// about: OpWithOffsetSizesAndStridesConstantArgumentFolder in canonicalize leaves invalid IR on tensor.extract_slice: slice along dimension 2 runs out-of-bounds: 1 >= 1
// same-cause: extract_slice_wrong_unit_dim.mlir
// origin: 809902d09d3a
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern OpWithOffsetSizesAndStridesConstantArgumentFolder
// expect: MLIR 22.1.8: invalid-ir in canonicalize
// input: 1x2x1xi32=[[0][0]]

func.func @main(%arg0: tensor<1x2x1xi32>) -> tensor<1x2xi32> {
  %c0 = arith.constant 0 : index
  %extracted_slice = tensor.extract_slice %arg0[%c0, 0, 0] [1, 2, 1] [1, 1, 1] : tensor<1x2x1xi32> to tensor<1x2xi32>
  return %extracted_slice : tensor<1x2xi32>
}
