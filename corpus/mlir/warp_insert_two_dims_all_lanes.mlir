// shapefuzz-case: 1
// about: With two distributed dims, lanes that do not hold the position insert too
// listed: wrong-read
// where: `WarpOpInsert`
// origin: 77436c021776
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpInsert
// expect: MLIR 22.1.8: wrong-result in sf-distribute-warps
// input: i32=0
// input: 32x2x1x1xi32=[[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]][[[0]][[0]]]
// input: index=0
// input: index=32
// input: index=1
// input: 4x1x16xi32=[[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]][[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]][[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]][[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]]

func.func @main(%arg0: i32, %arg1: memref<32x2x1x1xi32>, %arg2: index, %arg3: index, %arg4: index, %arg5: vector<4x1x16xi32>) {
  gpu.launch blocks(%arg6, %arg7, %arg8) in (%arg12 = %arg4, %arg13 = %arg4, %arg14 = %arg4) threads(%arg9, %arg10, %arg11) in (%arg15 = %arg3, %arg16 = %arg4, %arg17 = %arg4) {
    %0 = gpu.warp_execute_on_lane_0(%arg9)[32] -> (vector<2x1x1xi32>) {
      %1 = vector.broadcast %arg0 : i32 to vector<1x16xi32>
      %2 = vector.insert %1, %arg5 [0] : vector<1x16xi32> into vector<4x1x16xi32>
      gpu.yield %2 : vector<4x1x16xi32>
    }
    vector.transfer_write %0, %arg1[%arg9, %arg2, %arg2, %arg2] : vector<2x1x1xi32>, memref<32x2x1x1xi32>
    gpu.terminator
  }
  return
}
