// shapefuzz-case: 1
// about: A scalar is inserted into a vector with two distributed dims
// listed: crash
// where: `WarpOpInsert`
// origin: 79421238ec9c
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpInsert
// expect: MLIR 22.1.8: crash in sf-distribute-warps
// input: i32=0
// input: 3x1xi32=[0][0][0]
// input: index=0
// input: index=32
// input: index=1
// input: 6x16xi32=[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]

func.func @main(%arg0: i32, %arg1: memref<3x1xi32>, %arg2: index, %arg3: index, %arg4: index, %arg5: vector<6x16xi32>) {
  gpu.launch blocks(%arg6, %arg7, %arg8) in (%arg12 = %arg4, %arg13 = %arg4, %arg14 = %arg4) threads(%arg9, %arg10, %arg11) in (%arg15 = %arg3, %arg16 = %arg4, %arg17 = %arg4) {
    %0 = gpu.warp_execute_on_lane_0(%arg9)[32] -> (vector<3x1xi32>) {
      %1 = vector.insert %arg0, %arg5 [0, 0] : i32 into vector<6x16xi32>
      gpu.yield %1 : vector<6x16xi32>
    }
    vector.transfer_write %0, %arg1[%arg2, %arg2] : vector<3x1xi32>, memref<3x1xi32>
    gpu.terminator
  }
  return
}
