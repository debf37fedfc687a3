// shapefuzz-case: 1
// about: With two distributed dims, the source is split along only one
// listed: invalid-ir
// where: `WarpOpExtractStridedSlice`
// origin: 44e1dc91f943
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpExtractStridedSlice
// expect: MLIR 22.1.8: invalid-ir in sf-distribute-warps
// input: 1x1xi32=[0]
// input: index=0
// input: index=32
// input: 2x16xi32=[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]
// input: index=1

func.func @main(%arg0: memref<1x1xi32>, %arg1: index, %arg2: index, %arg3: vector<2x16xi32>, %arg4: index) {
  gpu.launch blocks(%arg5, %arg6, %arg7) in (%arg11 = %arg4, %arg12 = %arg4, %arg13 = %arg4) threads(%arg8, %arg9, %arg10) in (%arg14 = %arg2, %arg15 = %arg4, %arg16 = %arg4) {
    %0 = gpu.warp_execute_on_lane_0(%arg8)[32] -> (vector<1x1xi32>) {
      %1 = vector.extract_strided_slice %arg3 {offsets = [0], sizes = [2], strides = [1]} : vector<2x16xi32> to vector<2x16xi32>
      gpu.yield %1 : vector<2x16xi32>
    }
    vector.transfer_write %0, %arg0[%arg1, %arg1] : vector<1x1xi32>, memref<1x1xi32>
    gpu.terminator
  }
  return
}
