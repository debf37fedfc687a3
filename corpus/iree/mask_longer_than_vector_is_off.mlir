// shapefuzz-case: 1
// about: A mask counts as full only if its size equals the vector's, and as empty if it is larger
// listed: wrong-pass
// where: `iree-rocdl-buffer-instructions-optimization`
// origin: 2c98eb73d732
// target: iree
// passes: builtin.module(func.func(iree-rocdl-buffer-instructions-optimization))
// tool-flag: --iree-gpu-test-target=gfx942
// culprit: iree-rocdl-buffer-instructions-optimization
// needs: util.assume.int
// expect: IREE 3.14.0: wrong-result in iree-rocdl-buffer-instructions-optimization
// input: 1x8xi32=7
// input: index=8

func.func @main(%m: memref<1x8xi32, #amdgpu.address_space<fat_raw_buffer>>, %n: index) -> vector<1x4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %size = util.assume.int %n<udiv = 4> : index
  %on = vector.create_mask %c1, %size : vector<1x4xi1>
  %r = vector.transfer_read %m[%c0, %c0], %pad, %on {in_bounds = [true, true]} : memref<1x8xi32, #amdgpu.address_space<fat_raw_buffer>>, vector<1x4xi32>
  return %r : vector<1x4xi32>
}
