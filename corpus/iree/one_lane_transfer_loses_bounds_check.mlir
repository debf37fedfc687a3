// shapefuzz-case: 1
// about: A transfer of one element is moved to the last dim, and so loses the check of the dim that it was along
// listed: wrong-pass
// found: in the source
// where: the folder of `vector.transfer_read` in IREE's MLIR
// origin: 7d9771f02cbe
// target: iree
// passes: builtin.module(func.func(iree-llvmgpu-1d-vector-canonicalizations))
// culprit: a folder
// expect: IREE 3.14.0: wrong-result in iree-llvmgpu-1d-vector-canonicalizations
// input: 1x1xi32=[0]
// input: index=1
// input: i32=0
// input: index=0

#map = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: memref<1x1xi32>, %arg1: index, %arg2: i32, %arg3: index) -> vector<1xi32> {
  %0 = vector.transfer_read %arg0[%arg1, %arg3], %arg2 {permutation_map = #map} : memref<1x1xi32>, vector<1xi32>
  return %0 : vector<1xi32>
}
