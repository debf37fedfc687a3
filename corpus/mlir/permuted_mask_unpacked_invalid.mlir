// shapefuzz-case: 1
// about: lowering_n_d::TransferOpConversion<vector::TransferReadOp> in convert-vector-to-scf leaves invalid IR on vector.transfer_read: 'vector.transfer_read' op inferred mask type ('vector<1xi1>') and mask operand type ...
// same-cause: permuted_mask_unpacked.mlir
// origin: 5b54db792730
// target: transforms
// passes: builtin.module(convert-vector-to-scf{lower-tensors=true})
// culprit: pattern lowering_n_d::TransferOpConversion
// expect: MLIR 22.1.8: invalid-ir in convert-vector-to-scf
// input: 1x1x1x1xi32=[[[0]]]
// input: 1x1x2xi1=[[0 0]]
// input: i32=0
// input: index=0

#map = affine_map<(d0, d1, d2, d3) -> (d0, d3, d2)>
func.func @main(%arg0: tensor<1x1x1x1xi32>, %arg1: vector<1x1x2xi1>, %arg2: i32, %arg3: index) -> vector<1x2x1xi32> {
  %0 = vector.transfer_read %arg0[%arg3, %arg3, %arg3, %arg3], %arg2, %arg1 {permutation_map = #map} : tensor<1x1x1x1xi32>, vector<1x2x1xi32>
  return %0 : vector<1x2x1xi32>
}
