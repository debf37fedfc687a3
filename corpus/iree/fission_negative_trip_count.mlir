// shapefuzz-case: 1
// about: A loop whose upper bound is below its lower one gets a buffer of negative size
// listed: wrong-pass
// where: `iree-codegen-fission-transfer-ops-in-control-flow`
// contrived: the bound is negative
// origin: e1144455caf1
// target: iree
// passes: builtin.module(func.func(iree-codegen-fission-transfer-ops-in-control-flow{fission-multi-trip}))
// function: multiple_transfer_pairs
// culprit: iree-codegen-fission-transfer-ops-in-control-flow
// expect: IREE 3.14.0: wrong-result in iree-codegen-fission-transfer-ops-in-control-flow
// input: index=-4
// input: 1x1x1x1xbf16=[[[0]]]
// input: 1x1x1x1xbf16=[[[0]]]
// input: index=1

func.func @multiple_transfer_pairs(%arg0: index, %arg1: memref<1x1x1x1xbf16, strided<[2, 2, 2, 1], offset: ?>, #gpu.address_space<private>>, %arg2: memref<1x1x1x1xbf16, strided<[2, 2, 2, 1], offset: ?>, #amdgpu.address_space<fat_raw_buffer>>, %arg3: index) {
  %c0 = arith.constant 0 : index
  %cst = arith.constant 0.000000e+00 : bf16
  scf.for %arg4 = %c0 to %arg0 step %arg3 {
    %0 = vector.transfer_read %arg2[%c0, %c0, %c0, %c0], %cst {in_bounds = [true, true, true, true]} : memref<1x1x1x1xbf16, strided<[2, 2, 2, 1], offset: ?>, #amdgpu.address_space<fat_raw_buffer>>, vector<1x1x1x1xbf16>
    vector.transfer_write %0, %arg1[%c0, %c0, %c0, %c0] {in_bounds = [true, true, true, true]} : vector<1x1x1x1xbf16>, memref<1x1x1x1xbf16, strided<[2, 2, 2, 1], offset: ?>, #gpu.address_space<private>>
  }
  return
}
