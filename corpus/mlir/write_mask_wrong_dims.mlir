// shapefuzz-case: 1
// about: The new dims of a write's mask are put in the wrong place
// listed: wrong-read
// where: `convert-vector-to-scf`, `TransferWriteNonPermutationLowering`
// report: https://github.com/llvm/llvm-project/pull/144893
// origin: 9c8a521d5e01
// target: transforms
// passes: builtin.module(convert-vector-to-scf{lower-tensors=true})
// culprit: convert-vector-to-scf
// expect: MLIR 22.1.8: wrong-result in convert-vector-to-scf
// input: index=0
// input: 2x1x2x1xi32=[[[0][0]]][[[0][0]]]
// input: 2x2x1xi1=[[1][0]][[0][1]]
// input: 1x2x2xi32=[[1 1][0 0]]
// input: index=0

#map = affine_map<(d0, d1, d2, d3) -> (d3, d2, d0)>
func.func @main(%arg0: index, %arg1: tensor<2x1x2x1xi32>, %arg2: vector<2x2x1xi1>, %arg3: vector<1x2x2xi32>, %arg4: index) -> tensor<2x1x2x1xi32> {
  %0 = vector.transfer_write %arg3, %arg1[%arg4, %arg4, %arg0, %arg4], %arg2 {in_bounds = [true, true, true], permutation_map = #map} : vector<1x2x2xi32>, tensor<2x1x2x1xi32>
  return %0 : tensor<2x1x2x1xi32>
}
