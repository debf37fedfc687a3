// shapefuzz-case: 1
// about: A mask's size along a unit dim is cut to its lowest bit, so 2 counts as off
// listed: wrong-pass
// where: `iree-rocdl-buffer-instructions-optimization`
// origin: 6922205a1fd1
// target: iree
// passes: builtin.module(func.func(iree-rocdl-buffer-instructions-optimization))
// tool-flag: --iree-gpu-test-target=gfx942
// culprit: iree-rocdl-buffer-instructions-optimization
// needs: create_mask (%[^,]*, )*%[^c][^,]*(, %[^,]*)+ : |create_mask %[^c].*: vector<1xi1>
// expect: IREE 3.14.0: wrong-result in iree-rocdl-buffer-instructions-optimization
// input: 1xi32=1
// input: index=2
// input: index=0
// input: i32=0

func.func @main(%arg0: memref<1xi32, #amdgpu.address_space<fat_raw_buffer>>, %arg1: index, %arg2: index, %arg3: i32) -> vector<1xi32> {
  %0 = vector.create_mask %arg1 : vector<1xi1>
  %1 = vector.transfer_read %arg0[%arg2], %arg3, %0 {in_bounds = [true]} : memref<1xi32, #amdgpu.address_space<fat_raw_buffer>>, vector<1xi32>
  return %1 : vector<1xi32>
}
