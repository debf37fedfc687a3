// shapefuzz-case: 1
// about: The mask of a permuted transfer is unpacked along the wrong dim
// listed: wrong-read
// where: `convert-vector-to-scf`
// report: https://github.com/llvm/llvm-project/pull/144889
// origin: a63106e4dae2
// target: transforms
// passes: builtin.module(convert-vector-to-scf)
// culprit: pattern lowering_n_d::TransferOpConversion
// culprit: pattern lowering_n_d_unrolled::UnrollTransferReadConversion
// culprit: pattern lowering_n_d_unrolled::UnrollTransferWriteConversion
// expect: MLIR 22.1.8: wrong-result in convert-vector-to-scf
// input: index=0
// input: 2x1xi1=[0][0]
// input: index=0
// input: 2x1x1xf32=[[0]][[0]]
// input: f32=0
// input: index=0

#map = affine_map<(d0, d1, d2) -> (d2, d0)>
func.func @main(%arg0: index, %arg1: vector<2x1xi1>, %arg2: index, %arg3: memref<2x1x1xf32>, %arg4: f32, %arg5: index) -> vector<1x2xf32> {
  %0 = vector.transfer_read %arg3[%arg5, %arg0, %arg2], %arg4, %arg1 {in_bounds = [true, true], permutation_map = #map} : memref<2x1x1xf32>, vector<1x2xf32>
  return %0 : vector<1x2xf32>
}
