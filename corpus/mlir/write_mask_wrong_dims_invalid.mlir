// shapefuzz-case: 1
// about: TransferWriteNonPermutationLowering in sf-lower-vector-transfers leaves invalid IR on vector.mask and vector.transfer_write: 'vector.transfer_write' op inferred mask type ('vector<1x1x2xi1>') and mask operand type ...
// same-cause: write_mask_wrong_dims.mlir
// origin: 2b488a301de4
// target: transforms
// passes: builtin.module(sf-lower-vector-transfers)
// culprit: pattern TransferWriteNonPermutationLowering
// expect: MLIR 22.1.8: invalid-ir in sf-lower-vector-transfers
// input: 1x1x2xi32=[[0 0]]
// input: 1x2xi1=[0 0]
// input: 1x2xi32=[0 0]
// input: index=0

#map = affine_map<(d0, d1, d2) -> (d0, d2)>
func.func @main(%arg0: tensor<1x1x2xi32>, %arg1: vector<1x2xi1>, %arg2: vector<1x2xi32>, %arg3: index) -> tensor<1x1x2xi32> {
  %0 = vector.mask %arg1 { vector.transfer_write %arg2, %arg0[%arg3, %arg3, %arg3] {in_bounds = [true, true], permutation_map = #map} : vector<1x2xi32>, tensor<1x1x2xi32> } : vector<1x2xi1> -> tensor<1x1x2xi32>
  return %0 : tensor<1x1x2xi32>
}
