// shapefuzz-case: 1
// about: The mask of a permuted transfer is unpacked along the wrong dim
// same-cause: permuted_mask_unpacked.mlir
// origin: b16c3ae3b416
// target: iree
// passes: builtin.module(func.func(iree-llvmgpu-vector-lowering))
// culprit: iree-llvmgpu-vector-lowering
// expect: IREE 3.14.0: wrong-result in iree-llvmgpu-vector-lowering
// input: index=0
// input: 2x1x1xi32=[[0]][[0]]
// input: 2x1xi1=[0][0]
// input: index=0
// input: i32=0

#map = affine_map<(d0, d1, d2) -> (d1, d0)>
func.func @main(%arg0: index, %arg1: memref<2x1x1xi32>, %arg2: vector<2x1xi1>, %arg3: index, %arg4: i32) -> vector<1x2xi32> {
  %0 = vector.transfer_read %arg1[%arg3, %arg3, %arg0], %arg4, %arg2 {in_bounds = [true, true], permutation_map = #map} : memref<2x1x1xi32>, vector<1x2xi32>
  return %0 : vector<1x2xi32>
}
