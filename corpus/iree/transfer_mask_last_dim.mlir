// shapefuzz-case: 1
// about: The mask is built from the last dim, whatever the permutation map
// listed: wrong-pass
// where: `iree-codegen-vector-transfer-lowering`, `MaterializeTransferMask`
// upstream: transfer_mask_last_dim.mlir
// origin: e06bcbc747ae
// target: iree
// passes: builtin.module(func.func(iree-codegen-vector-transfer-lowering))
// culprit: pattern MaterializeTransferMask
// expect: IREE 3.14.0: wrong-result in iree-codegen-vector-transfer-lowering
// input: 2xi32=1 1
// input: index=0
// input: i32=0
// input: index=0

#map = affine_map<(d0, d1) -> (d1, d0)>
func.func @main(%arg0: memref<2xi32>, %arg1: index, %arg2: i32, %arg3: index) -> vector<1x2xi32> {
  %expand_shape = memref.expand_shape %arg0 [[0, 1]] output_shape [2, 1] : memref<2xi32> into memref<2x1xi32>
  %0 = vector.transfer_read %expand_shape[%arg1, %arg3], %arg2 {permutation_map = #map} : memref<2x1xi32>, vector<1x2xi32>
  return %0 : vector<1x2xi32>
}
