// shapefuzz-case: 1
// about: The same for a `constant_mask`
// same-cause: warp_mask_not_split.mlir
// origin: 7b439a2ed9e6
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpCreateMask
// expect: MLIR 22.1.8: crash in sf-distribute-warps
// input: 1x1xf32=[-1]
// input: 1x1xf32=[-2]
// input: index=-5897987476251145310
// input: index=4
// input: 1x1xf32=[1]
// input: index=7
// input: index=0

func.func @main(%arg0: vector<1x1xf32>, %arg1: memref<1x1xf32>, %arg2: index, %arg3: index, %arg4: vector<1x1xf32>, %arg5: index, %arg6: index) {
  gpu.launch blocks(%arg7, %arg8, %arg9) in (%arg13 = %arg6, %arg14 = %arg6, %arg15 = %arg6) threads(%arg10, %arg11, %arg12) in (%arg16 = %arg5, %arg17 = %arg6, %arg18 = %arg6) {
    %0 = gpu.warp_execute_on_lane_0(%arg10)[32] -> (vector<1x1xf32>) {
      %1 = vector.constant_mask [0, 0] : vector<1x1xi1>
      %2 = arith.select %1, %arg4, %arg0 : vector<1x1xi1>, vector<1x1xf32>
      gpu.yield %2 : vector<1x1xf32>
    }
    vector.transfer_write %0, %arg1[%arg2, %arg3] : vector<1x1xf32>, memref<1x1xf32>
    gpu.terminator
  }
  return
}
