// shapefuzz-case: 1
// about: A `create_mask` that each lane gets whole
// listed: crash
// where: `WarpOpCreateMask`
// origin: bcce9e958e05
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpCreateMask
// expect: MLIR 22.1.8: crash in sf-distribute-warps
// input: 1xf32=0
// input: 1xf32=0
// input: 1xf32=0
// input: index=0
// input: index=32
// input: index=1

func.func @main(%arg0: vector<1xf32>, %arg1: memref<1xf32>, %arg2: vector<1xf32>, %arg3: index, %arg4: index, %arg5: index) {
  gpu.launch blocks(%arg6, %arg7, %arg8) in (%arg12 = %arg5, %arg13 = %arg5, %arg14 = %arg5) threads(%arg9, %arg10, %arg11) in (%arg15 = %arg4, %arg16 = %arg5, %arg17 = %arg5) {
    %0 = gpu.warp_execute_on_lane_0(%arg9)[32] -> (vector<1xf32>) {
      %1 = vector.create_mask %arg3 : vector<1xi1>
      %2 = arith.select %1, %arg2, %arg0 : vector<1xi1>, vector<1xf32>
      gpu.yield %2 : vector<1xf32>
    }
    vector.transfer_write %0, %arg1[%arg3] : vector<1xf32>, memref<1xf32>
    gpu.terminator
  }
  return
}
