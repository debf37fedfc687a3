// shapefuzz-case: 1
// about: The mask of a permuted transfer is unpacked along the wrong dim
// listed: wrong-pass
// where: `iree-codegen-vector-transfer-lowering`
// upstream: permuted_mask_unpacked.mlir
// origin: ce821cd3ea39
// target: iree
// passes: builtin.module(func.func(iree-codegen-vector-transfer-lowering))
// culprit: iree-codegen-vector-transfer-lowering
// expect: IREE 3.14.0: wrong-result in iree-codegen-vector-transfer-lowering
// input: index=0
// input: 2x1xi32=[0][0]
// input: 2x1xi1=[0][0]
// input: i32=0
// input: index=0

#map = affine_map<(d0, d1) -> (d1, d0)>
func.func @main(%arg0: index, %arg1: memref<2x1xi32>, %arg2: vector<2x1xi1>, %arg3: i32, %arg4: index) -> vector<1x2xi32> {
  %0 = vector.transfer_read %arg1[%arg4, %arg0], %arg3, %arg2 {in_bounds = [true, true], permutation_map = #map} : memref<2x1xi32>, vector<1x2xi32>
  return %0 : vector<1x2xi32>
}
